"""OpenID Connect: issuers and their keys, what their tokens claim, and the sign-in of people."""
