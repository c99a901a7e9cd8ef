package dev.drover.jobtracker.web.access;

import dev.drover.jobtracker.view.ClusterView;
import dev.drover.protocol.UserException;
import dev.drover.protocol.http.Refusal;
import dev.drover.protocol.http.Request;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.naming.AttemptNames;
import java.util.Optional;

/**
 * An admitted request. Pages and the API reach the job or attempt that it names through here, which
 * checks that the visitor may see it.
 *
 * @param subject the id in the path, if the route has one
 * @param now milliseconds since 1970
 */
public record Visit(Request request, Visitor visitor, ClusterView view, String subject, long now) {
  public JobReport job() {
    return job(subject);
  }

  public JobReport job(String jobId) {
    JobReport job =
        view.job(jobId)
            .orElseThrow(
                () ->
                    Refusal.notFound(
                        "There is no job " + jobId + ". It may have left the history."));
    String owner = job.getSummary().getOwner();
    if (!visitor.caller().mayControl(owner)) {
      throw Refusal.forbidden(
          "%s belongs to %s. Only its owner and the administrator may open it."
              .formatted(jobId, owner));
    }
    return job;
  }

  public Optional<JobConfiguration> maskedConfiguration() {
    return view.configuration(job().getSummary().getJobId()).map(Masking::configuration);
  }

  public AttemptDetail attempt() {
    AttemptId id = parse(subject);
    job(id.getJobId());
    return view.attempt(id)
        .orElseThrow(() -> Refusal.notFound("The job has no attempt " + subject + "."));
  }

  /** The id of the first attempt of the task in the path. */
  public AttemptId task() {
    return parse(subject.replaceFirst("^task_", "attempt_") + "_0");
  }

  private AttemptId parse(String attempt) {
    try {
      return AttemptNames.parse(attempt);
    } catch (UserException e) {
      throw Refusal.notFound("'" + subject + "' is not the id of a task or an attempt.");
    }
  }
}
