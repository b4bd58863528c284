from django.urls import path
from rest_framework.response import Response
from rest_framework.views import APIView

from interfaces.urls import urlpatterns as ours
from orgs.models import Organization


class BareView(APIView):
    def post(self, request):
        return Response({"name": Organization.objects.get(slug=request.data["slug"]).name})


urlpatterns = [*ours, path("bare", BareView.as_view())]
