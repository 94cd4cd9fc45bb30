// What the headless browser runs in a page before anything else. design_studio_nb/browser calls these by name.

import { judge, situations } from "./accessibility";
import { boxes, pageBox, passages } from "./content";
import { lacksCjkFont } from "./glyphs";
import { inspect } from "./inspect";
import { narrowOutputs, overfullSlides, preparePageBreaks, prepareSlides, prepareTables } from "./pageBreaks";
import { settle } from "./settle";

// The frame's runtime keeps stand-in storage here, which must not pass from one capture to the next.
if (window === top) window.name = "";

Object.defineProperty(window, "__designProbe", {
  value: Object.freeze({
    settle,
    situations,
    judge,
    inspect,
    boxes,
    pageBox,
    passages,
    lacksCjkFont,
    preparePageBreaks,
    prepareSlides,
    overfullSlides,
    narrowOutputs,
    prepareTables,
  }),
});
