// oidc-provider with its own sign-in and consent pages, which take any password. It reads two files in its folder.
import { readFileSync } from "node:fs";
import Provider from "oidc-provider";

const read = (file) => JSON.parse(readFileSync(file, "utf8"));
const port = Number(process.argv[2]);

function findAccount(context, login) {
  const account = read("accounts.json")[login];
  // `place` is "id_token" or "userinfo".
  return account && { accountId: login, claims: (place) => ({ sub: login, ...account[place] }) };
}

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [read("client.json")],
  findAccount,
  claims: { email: ["email", "email_verified", "xms_edov"], profile: ["name"] },
  conformIdTokenClaims: false, // Or the ID token could hold no address.
  pkce: { required: () => true },
});

// Its pages would have a browser fetch a font from Google.
provider.use(async (context, next) => {
  await next();
  if (typeof context.body === "string") {
    context.body = context.body.replaceAll(/@import url\(.*?\);/g, "");
  }
});

// A browser asks for this unbidden, and would log its absence as an error.
provider.use(async (context, next) => {
  await next();
  if (context.path === "/favicon.ico") {
    context.status = 204;
  }
});

provider.listen(port, "127.0.0.1");
