"""Prints each AWS operation, and after a colon whatever makes it more than a query."""

import re

import botocore.session
from botocore import xform_name

CLI_NAMES = {"s3": "s3api", "config": "configservice", "codedeploy": "deploy"}
CREDENTIALS = {
    "accesstoken", "authorizationtoken", "authtoken", "clientsecret", "password", "presharedkey",
    "privatekey", "secretaccesskey", "secretstring", "sessiontoken", "sharedsecret",
}


# The names of members that hold what a program is started with, or a link that opens something.
TEXTS = re.compile(
    r"(userdata(override)?|command|args|arguments|(launch|executable)parameters|connection(string|url)|webhookurl|(presigned|download)url"
    r"|base32stringseed|randompassword|standard(output|error)content|serverproperties|(resource|actual|expected)properties|outputvalue)$"
)
# The same, for maps and lists of names with values. Parameters count where they are a template's or a job's.
PAIRS = re.compile(r"(environment|env(ironment)?var(iable)?s|arguments|connectionstrings|headerparameters|^headers|(spark|run|profile)properties)$")
RUNNERS = re.compile(r"cloudformation|servicecatalog|ssm.*|codepipeline|apigateway.*|batch|glue|emr.*|mwaa.*|sagemaker|deadline|datazone|appconfig")
GIVEN = re.compile(r"(parameters|parametervalues?|^outputs|variables|^properties)$")


def is_pairs(shape):
    if shape.type_name == "list":
        return shape.member.type_name == "structure" and "value" in map(str.lower, shape.member.members)
    return shape.type_name == "map"


def is_text(shape):
    if shape.type_name == "list":
        return is_text(shape.member)
    return shape.type_name in ("string", "blob") and not shape.metadata.get("enum")


def may_hold_credential(service, name, shape):
    if is_text(shape):
        return name in CREDENTIALS or TEXTS.search(name) or name == "parametervalue" and RUNNERS.fullmatch(service)
    return is_pairs(shape) and (PAIRS.search(name) or GIVEN.search(name) and RUNNERS.fullmatch(service) and not name.startswith(("request", "response")))


def members(shape, seen):
    if shape is None or shape.name in seen:
        return
    seen.add(shape.name)
    if shape.type_name == "list":
        yield from members(shape.member, seen)
    elif shape.type_name == "map":
        yield from members(shape.value, seen)
    elif shape.type_name == "structure":
        for name, member in shape.members.items():
            yield name.lower(), member
            yield from members(member, seen)


session = botocore.session.get_session()
for service in session.get_available_services():
    model = session.get_service_model(service)
    for name in model.operation_names:
        operation = model.operation_model(name)
        facts = sorted({member for member, shape in members(operation.output_shape, set()) if may_hold_credential(service, member, shape)})
        if operation.has_streaming_output:
            facts.append("an output file")
        print(CLI_NAMES.get(service, service), xform_name(name, "-") + ":", *facts)
