// Goes from the Dev UI's card to its page in headless Chromium, sends an event, and prints what the page then shows.
const { execSync } = require("node:child_process");
const { chromium } = require("playwright-core");

async function main(url, body, screenshot) {
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(120_000);
  await page.route((address) => address.hostname !== "127.0.0.1", (route) => route.abort());
  await page.goto(url);
  await page.getByRole("link", { name: "Functions" }).click();
  const card = page.locator("qwc-millrace-functions");
  await card.getByLabel("Body").fill(body);
  await card.getByRole("button").click();
  console.log(await card.locator("output", { hasText: /\S/ }).innerText());
  console.log(await card.locator("table").innerText());
  await page.screenshot({ path: screenshot });
  await browser.close();
}

main(process.argv[2], process.argv[3], process.argv[4]);
