"""Post the comment, from the pull request's own run or on behalf of a fork's. No API failure fails the job."""

from pathlib import Path

from kg_action.action.api import Api, ApiFailure
from kg_action.action.comments import StickyComment
from kg_action.action.event import Event
from kg_action.action.inputs import Inputs
from kg_action.action.runner import Runner
from kg_action.errors import UserError
from kg_action.report.model import Report
from kg_action.report.stored import read_report
from kg_action.report.text.render import Renderer


def post_comment(report: Report, number: int, event: Event, inputs: Inputs, renderer: Renderer, runner: Runner) -> None:
    if inputs.comment == "never":
        return
    markdown = renderer.render(report, event.repository_url)
    try:
        _publish(Api(event, inputs.token), number, markdown, report, inputs, runner)
    except ApiFailure as failure:
        _explain(failure, event, runner)


def relay_artifact(artifact: Path, event: Event, inputs: Inputs, renderer: Renderer, runner: Runner) -> None:
    """The fork controls the artifact. It is only data for our template: the API says where the comment goes."""
    if event.name != "workflow_run":
        raise UserError(f"input `artifact` is set on a `{event.name}` event", "use it only in a `workflow_run` job")
    report = read_report(artifact, "input `artifact`")
    markdown = renderer.render(report, event.repository_url)
    try:
        api = Api(event, inputs.token)
        numbers = api.retrying(lambda: _pull_requests_of_run(api, event))
        # One branch can be proposed to several bases. The report may choose among those, and nothing else.
        if len(numbers) > 1:
            numbers = [number for number in numbers if number == report.pull_request]
        if not numbers:
            runner.log("No open pull request is at that run's commit, so there is nothing to comment on.")
        elif inputs.comment != "never":
            _publish(api, numbers[0], markdown, report, inputs, runner)
    except ApiFailure as failure:
        _explain(failure, event, runner)


def _publish(api: Api, number: int, markdown: str, report: Report, inputs: Inputs, runner: Runner) -> None:
    comment = StickyComment(api, number, inputs.comment_key)
    runner.log(f"Comment: {comment.publish(markdown, create=report.changed or inputs.comment == 'always')}.")


def _pull_requests_of_run(api: Api, event: Event) -> list[int]:
    """The payload's own list is empty for forks."""
    fork = event.get("workflow_run.head_repository.full_name")
    if event.get("workflow_run.event") != "pull_request" or not fork:
        return []
    label = f"{fork.partition('/')[0]}:{event.get('workflow_run.head_branch')}"
    return [
        pull.number
        for pull in api.repository.get_pulls(state="open", head=label)
        if pull.head.sha == event.commit("workflow_run.head_sha")
        and pull.head.repo
        and pull.head.repo.full_name == fork
    ]


def _explain(failure: ApiFailure, event: Event, runner: Runner) -> None:
    summary = "The job summary of the pull request's run has the report."
    if failure.refused and event.has_read_only_token:
        # `permissions:` can raise Dependabot's token, but never a fork's.
        advice = [] if event.is_from_fork else ["Give the job the permission `pull-requests: write`."]
        runner.annotate("notice", "No comment: runs for forks and Dependabot get a read-only token.", *advice, summary)
    elif failure.refused:
        runner.annotate(
            "warning", f"No comment: {failure}.", "Give the job the permission `pull-requests: write`.", summary
        )
    else:
        runner.annotate("warning", f"The comment may be missing or out of date: {failure}.", summary)
