// What build.mjs provides.
declare module "*.css";
declare module "each:*";
declare const STUDIO_CSS: string;
