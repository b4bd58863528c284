"""What every route that needs no key shares."""

from typing import Any, ClassVar

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle
from rest_framework.views import APIView

from orgs.api.problems import error_page, handle_exception
from orgs.infra.rate_limits import count_request


class PublicView(APIView):
    """It is limited by the visitor's address, and gives its errors as a page or as JSON, whichever was asked for."""

    http_method_names = ["get", "head", "post"]
    is_rate_limited: ClassVar[bool] = True

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if self.is_rate_limited:
            visitor = BaseThrottle().get_ident(request)
            count_request(f"visitor:{visitor}".replace(" ", ""), "public_requests_per_minute")

    def handle_exception(self, exc: Exception) -> Any:
        return error_page(self.request, handle_exception(exc))

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Response:
        final = super().finalize_response(request, response, *args, **kwargs)
        final["Cache-Control"] = "no-store"
        final["X-Robots-Tag"] = "noindex"
        return final
