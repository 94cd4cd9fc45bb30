// The runtime that the served copy of a page starts with, before any script of the mockup's own.
import "./sources";
import "./rooted";
import "each:./features/*.ts";
import { note } from "./channel";

addEventListener("DOMContentLoaded", () => note("ready", null));
