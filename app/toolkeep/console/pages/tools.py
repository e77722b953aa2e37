"""The tools and skills that a model gets with the signed-in key."""

from starlette.responses import Response

from toolkeep.console.offering import offer_of
from toolkeep.console.routing import Pages
from toolkeep.console.visit import Visit
from toolkeep.core.policy import LOAD_SKILL
from toolkeep.workspace_tools.skills import SkillTool

pages = Pages()


@pages.at("/tools")
async def tools(visit: Visit) -> Response:
    grant = visit.grant("call")
    registry = await visit.services.executor.registry(grant)
    loader = registry.get(LOAD_SKILL)
    skills = loader.skills if isinstance(loader, SkillTool) and not loader.why_not_offered(grant.policy) else ()
    offer = offer_of(registry, grant.policy)
    return await visit.page("tools.html", offer=offer, skills=skills, skipped=registry.skipped)
