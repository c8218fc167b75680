// Headless Chromium for Browser.java. Each line of input is a step as JSON, and gets a line of output with the step's number.
const { execSync } = require("node:child_process");
const { createInterface } = require("node:readline");
const { chromium } = require("playwright-core");

let browser;
const tabs = new Map();

const steps = {
  async open(tab, url) {
    const page = await browser.newPage({ viewport: { width: tab.width, height: 800 } });
    Object.assign(tab, { page, frame: page, faults: [] });
    page.setDefaultTimeout(100_000);
    page.on("pageerror", (error) => tab.faults.push(error.message));
    page.on("console", (message) => /Content Security/.test(message.text()) && tab.faults.push(message.text()));
    await page.route((address) => !["127.0.0.1", "localhost"].includes(address.hostname), (route) => {
      tab.faults.push(`It asked for ${route.request().url()}`);
      return route.abort();
    });
    await page.goto(url);
  },
  /** From here on, steps are about the page inside this one's frame. */
  async enterFrame(tab) {
    while (!(tab.frame = tab.page.frames().find((frame) => frame.parentFrame() && frame.url().startsWith("http")))) {
      await tab.page.waitForEvent("framenavigated");
    }
    tab.faults = [];
  },
  click: ({ frame }, text) => frame.locator("button, summary, a").filter({ hasText: text, visible: true }).first().click(),
  fill: ({ frame }, label, text) => frame.getByLabel(label).first().fill(text),
  text: ({ frame }) => frame.locator("body").innerText(),
  evaluate: ({ frame }, script) => frame.evaluate(script),
  async faults({ frame, faults }) {
    const sideways = await frame.evaluate("document.documentElement.scrollWidth > innerWidth");
    return sideways ? [...faults, "It scrolls sideways"] : faults;
  },
  picture: async ({ page }, path) => void (await page.screenshot({ path, fullPage: true })),
};

async function main() {
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  for await (const line of createInterface({ input: process.stdin })) {
    const { number, width, step, args } = JSON.parse(line);
    tabs.set(width, tabs.get(width) ?? { width });
    const answer = await steps[step](tabs.get(width), ...args).then((value) => ({ value }), (error) => ({ error: error.message }));
    console.log(number, JSON.stringify(answer));
  }
  await browser.close();
}

main();
