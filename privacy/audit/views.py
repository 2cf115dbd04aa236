from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from privacy.audit.forms import WeightForm
from privacy.audit.latest import DEFAULT_WEIGHT, Latest, metrics
from privacy.audit.serializers import MetricsSerializer, PoliciesSerializer
from privacy.audit.wording import described_policies
from ratings.api.errors import refusals
from ratings.api.permissions import OpenSiteOrMember

WEIGHT = OpenApiParameter(
    "lambda",
    {"type": "number", "minimum": 0, "maximum": 1, "default": DEFAULT_WEIGHT},
    description="In the degree of obscurity, the weight of false ratings called real against real ones called false.",
)


class PoliciesView(APIView):
    permission_classes = [OpenSiteOrMember]

    @extend_schema(summary="List the policies and their effects", responses={200: PoliciesSerializer, **refusals()})
    def get(self, request: Request) -> Response:
        latest = Latest.read_or_early()
        return Response(PoliciesSerializer({**vars(latest), "results": described_policies(latest)}).data)


class MetricsView(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(
        summary="Read the latest audit (staff only)",
        parameters=[WEIGHT],
        responses={200: MetricsSerializer, **refusals(400)},
    )
    def get(self, request: Request) -> Response:
        form = WeightForm(request.query_params)
        if not form.is_valid():
            raise ValidationError({name: list(map(str, errors)) for name, errors in form.errors.items()})
        return Response(MetricsSerializer(metrics(Latest.read(), form.weight)).data)
