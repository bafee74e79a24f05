// Opens a page in headless Chromium, does what each argument says, and writes the screen after each
// to screen-N.txt. Fails if the page loads anything, or has an error.
'use strict';

const { writeFileSync } = require('node:fs');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');

const [executablePath, file, ...moves] = process.argv.slice(2);
const OFFLINE = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

const screenText = () => [...document.querySelectorAll('#screen div')].map((row) => `${row.textContent.trimEnd()}\n`).join('');

function act(page, move) {
  const [verb, object] = move.split(':');
  if (verb === 'button') return page.getByRole('button', { name: object, exact: true }).click();
  if (verb === 'tap') return page.touchscreen.tap(+object, 200);
  if (verb === 'until') return page.waitForFunction((text) => document.querySelector('#screen').textContent.includes(text), object, { polling: 50 });
  return page.keyboard.press(verb);
}

async function read(browser) {
  const page = await browser.newPage({ hasTouch: true, reducedMotion: process.env.MOTION ? 'no-preference' : 'reduce' });
  const url = pathToFileURL(file).href;
  const faults = [];
  page.on('request', (request) => request.url() === url || faults.push(request.url()));
  page.on('pageerror', (error) => faults.push(error));
  page.on('console', (message) => faults.push(message.text()));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  await page.goto(url);
  for (const [index, move] of moves.entries()) {
    await act(page, move);
    writeFileSync(`screen-${index + 1}.txt`, await page.evaluate(screenText));
  }
  if (faults.length > 0) throw new Error(faults.join('\n'));
  console.log(await page.title(), await page.locator('script, img, b').count());
}

chromium.launch({ executablePath, args: OFFLINE }).then((browser) => read(browser).finally(() => browser.close()));
