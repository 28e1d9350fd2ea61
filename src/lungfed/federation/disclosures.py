"""Descriptions, for a data steward, of what a site discloses other than its steps' terms."""

NO_EPSILON_RISK = (
    "This study adds no noise. From its totals the coordinator can reconstruct this site's "
    "patients' rows, or tell whose images took part and their class."
)

# The title and description of each message kind that holds no terms.
PROTOCOL_MESSAGES = {
    "greeting": ("Public keys", "A new encryption key, signed by this site."),
    "prepared": ("Keys for masks", "Random keys, encrypted for the other sites."),
    "confirmed": ("Checks after a dropout", "Proof of which sites this site was told took part."),
    "revealed": (
        "Shares of mask keys",
        "Random numbers with which the coordinator unmasks the total of all sites, but not this "
        "site's own sum.",
    ),
    "working": ("Heartbeats", "Sent while this site computes a sum."),
    "restarted": ("Restart notices", "This site was restarted, and needs new keys."),
    "refusal": ("Refusals", "Why this site refused a request. receipts.csv has the text."),
    "delivered": ("Receipt for the model", "This site has the finished model."),
}
