// What build.mjs provides.
declare module "*.css";
declare module "each:*" {
  /** The contents of the matches, where they are JSON files. */
  const files: Record<string, Record<string, string>>[];
  export default files;
}
declare const STUDIO_CSS: string;
