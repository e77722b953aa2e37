// A real OpenID Connect issuer. It prints the path of each request, and its login form takes any name.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const { url, keys, clients, people } = JSON.parse(process.env.ISSUER);

const provider = new Provider(url, {
  clients,
  jwks: { keys },
  cookies: { keys: ["only for tests"] },
  pkce: { required: () => true },
  scopes: ["openid", "offline_access", "tools"],
  claims: { openid: ["sub"], email: ["email", "email_verified"], groups: ["groups"] },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    resourceIndicators: {
      getResourceServerInfo: (_, audience) => ({ audience, scope: "tools", accessTokenFormat: "jwt" }),
    },
  },
});

async function interact(request, response) {
  const { prompt, params, session } = await provider.interactionDetails(request, response);
  if (prompt.name === "consent") {
    const grant = new provider.Grant({ accountId: session.accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    if (params.resource) grant.addResourceScope(params.resource, "tools");
    return provider.interactionFinished(request, response, { consent: { grantId: await grant.save() } });
  }
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html");
    return response.end('<form method="post"><label>Name <input name="name"></label><button>Go on</button></form>');
  }
  const accountId = new URLSearchParams(await text(request)).get("name");
  const result = accountId ? { login: { accountId } } : { error: "access_denied", error_description: "No <b>name</b>" };
  return provider.interactionFinished(request, response, result);
}

const serve = provider.callback();
createServer((request, response) => {
  console.log(request.url);
  (request.url.startsWith("/interaction/") ? interact : serve)(request, response);
}).listen(new URL(url).port, "127.0.0.1", () => console.log("listening"));
