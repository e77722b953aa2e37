"""How an outbound request fails. Each message goes on from a subject: "The provider crm ..."."""


class EgressError(Exception):
    """The request may have arrived, but no whole answer came."""


class TooLarge(EgressError):
    """The answer went past the limit."""


class NotSent(EgressError):
    """No byte of the request left this process."""


class AddressNotAllowed(NotSent):
    def __init__(self) -> None:
        # What a name resolves to inside the network is not for a model to learn.
        super().__init__("is not at a public address, and TOOLKEEP_EGRESS_ALLOW does not list its network")
