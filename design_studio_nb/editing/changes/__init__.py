"""Reviewing what agents and outside editors changed."""
