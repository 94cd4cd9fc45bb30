// The device is the folder in REPLAY_DEVICE: `current` names the screen, and <screen>.xml, .png and .json hold its
// hierarchy, picture and the places where a tap leads elsewhere. Calls are appended to `calls`.
const fs = require("node:fs");
const path = require("node:path");
const { BaseDriver } = require("appium/driver");

const file = (name) => path.join(process.env.REPLAY_DEVICE, name);
const read = (name, encoding = "utf8") => fs.readFileSync(file(name), encoding);
const note = (call, details) => fs.appendFileSync(file("calls"), `${JSON.stringify([call, details ?? null])}\n`);
const show = (screen) => fs.writeFileSync(file("current"), screen);

class ReplayDriver extends BaseDriver {
  constructor(...given) {
    super(...given);
    this.desiredCapConstraints = { appPackage: { isString: true }, appActivity: { isString: true } };
  }

  async createSession(...given) {
    const [id, capabilities] = await super.createSession(...given);
    if (capabilities.udid === "absent") throw new Error("Device absent was not in the list of connected devices");
    note("session", { ...capabilities, id });
    return [id, capabilities];
  }

  async deleteSession(...given) {
    note("quit");
    return super.deleteSession(...given);
  }

  async getPageSource() {
    note("source");
    return read(`${read("current")}.xml`);
  }

  async getScreenshot() {
    return read(`${read("current")}.png`, "base64");
  }

  async getSettings() {
    note("ping");
    return super.getSettings();
  }

  async performActions([{ actions }]) {
    const points = actions.filter(({ type }) => type === "pointerMove").map(({ x, y }) => [x, y]);
    note(points.length > 1 ? "swipe" : "tap", points.flat());
    const [[x, y]] = points;
    const links = points.length > 1 ? [] : JSON.parse(read(`${read("current")}.json`));
    const link = links.find(([[left, top, right, bottom]]) => left <= x && x < right && top <= y && y < bottom);
    if (link) show(link[1]);
  }

  async back() {
    note("back");
    show("home");
  }

  async execute(script, [details] = []) {
    const name = script.replace("mobile: ", "");
    if (name === "getCurrentActivity") return ".MainActivity";
    if (name === "type" && details.text.includes("refuse")) throw new Error(`Cannot type ${details.text}`);
    note(name, details);
    if (name === "activateApp") show("home");
    return true;
  }
}

module.exports = { ReplayDriver };
