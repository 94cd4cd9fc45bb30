"""The look of the Studio itself."""
