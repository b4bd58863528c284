"""Every tool, in the order in which a host lists them."""

from interfaces.mcp.tool import Tool
from interfaces.mcp.tools import checks, claim, facts, places, records
from orgs.roles import Capability

TOOLS = [
    Tool(records.verify_answer, Capability.SUBMIT, read_only=False, open_world=True),
    Tool(claim.verify_claim, Capability.SUBMIT, read_only=False, open_world=True),
    Tool(facts.retrieve_facts, Capability.SUBMIT, open_world=True),
    Tool(records.check_reliance, Capability.CHECK, read_only=False),
    Tool(records.get_verification, Capability.READ),
    Tool(records.get_attestation, Capability.READ),
    Tool(places.lookup_property_truth, Capability.SUBMIT, read_only=False, open_world=True),
    Tool(places.verify_property_record, Capability.SUBMIT, read_only=False, open_world=True),
    Tool(checks.check_quote, Capability.CHECK, open_world=True),
    Tool(checks.check_citation, Capability.CHECK, open_world=True),
    Tool(checks.check_math, Capability.CHECK),
    Tool(checks.check_repo, Capability.CHECK),
    Tool(checks.check_code, Capability.CHECK),
]
