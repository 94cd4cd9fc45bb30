// What features build with. A lazy chunk shares this module with the Studio, and bundles its own copy of any other,
// so whatever holds state must reach a chunk through here or through props. The build checks that.
export { KernelError } from "../protocol/kernel";
export { catalogue, fill, fromKernel, kernelName, translations } from "./catalogue";
export { importCode } from "./chunks";
export { Frame } from "./preview/Frame";
export { FrameLink } from "./preview/link";
export { type Command, register, services } from "./registry";
export { keysOf } from "./shell/keys";
export { Palette } from "./shell/Palette";
export { perStudio, type Studio, useStudio } from "./studio";
export { Button, Icon, IconButton, Spinner } from "./ui/Button";
export { Composer } from "./ui/Composer";
export { Dialog } from "./ui/Dialog";
export { pageDrafts } from "./ui/drafts";
export { Empty } from "./ui/Empty";
export { Failure } from "./ui/Failure";
export { lazy } from "./ui/lazy";
export { Menu, MenuItem } from "./ui/Menu";
export { matches, Search } from "./ui/Search";
export { Segmented } from "./ui/Segmented";
export { Guarded, Slot } from "./ui/Slot";
export { queueThumbnail } from "./ui/thumbnailQueue";
export { useLoaded } from "./ui/useLoaded";
export { useRoom } from "./ui/useRoom";
export { useStored } from "./ui/useStored";
