#!/usr/bin/env node
// Stands in for advgen. It answers each request, and adds what it receives to a log beside itself.

const fs = require("node:fs");

/** @param {object} entry */
function log(entry) {
  fs.appendFileSync(`${__filename}.log`, `${JSON.stringify(entry)}\n`);
}

/** @param {{ id?: number, method: string }} message */
function receive(message) {
  log(message);
  if (message.method === "exit") {
    process.exit(0);
  }
  if (message.id !== undefined) {
    const result = message.method === "initialize" ? { capabilities: { textDocumentSync: 2 } } : null;
    const body = JSON.stringify({ jsonrpc: "2.0", id: message.id, result });
    process.stdout.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
  }
}

function serve() {
  log({ method: "started", params: process.argv.slice(2) });
  let unread = "";
  // In Latin-1, a length in characters is also the length in bytes that a header gives.
  process.stdin.setEncoding("latin1").on("data", (chunk) => {
    unread += chunk;
    let header;
    while ((header = unread.match(/^Content-Length: (\d+)\r\n\r\n/))) {
      const end = header[0].length + Number(header[1]);
      if (unread.length < end) {
        return;
      }
      receive(JSON.parse(unread.slice(header[0].length, end)));
      unread = unread.slice(end);
    }
  });
}

if (process.argv[2] === "help") {
  console.log("Usage: renamed lsp [OPTIONS]");
} else {
  serve();
}
