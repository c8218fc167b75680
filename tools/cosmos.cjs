// A stand-in for Cosmos DB on a free loopback port. Arguments: a PKCS #12 file, its password, and how many writes to answer with 429 first.
const { readFileSync } = require("node:fs");
const { createHttpsServer } = require("@vercel/cosmosdb-server");

const [file, passphrase, busy] = process.argv.slice(2);
const server = createHttpsServer({ cert: undefined, key: undefined, pfx: readFileSync(file), passphrase, keepAlive: true });
const [serve] = server.listeners("request");
let refusals = Number(busy);
server.removeAllListeners("request").on("request", (request, response) => {
  if (request.method === "POST" && request.url.endsWith("/docs") && refusals-- > 0) {
    console.log("answered 429");
    request.resume();
    response.writeHead(429, { "content-type": "application/json", "x-ms-retry-after-ms": "10" }).end("{}");
  } else {
    serve(request, response);
  }
});
server.listen(0, "127.0.0.1", () => console.log(`listens on ${server.address().port}`));
