package dev.drover.jobtracker.web.page;

import dev.drover.jobtracker.web.access.Visit;
import dev.drover.jobtracker.web.query.Controls;
import dev.drover.protocol.http.Request;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSummary;
import java.util.Arrays;
import java.util.List;

/** What stands above each of a job's tabs. */
record JobHeader(JobRow job, String output, List<Option> priorities, List<Link> tabs, String tab) {
  record Option(String value, String label, boolean selected) {}

  static JobHeader of(Visit visit, JobReport report, String tab) {
    JobSummary job = report.getSummary();
    String base = "/jobs/" + job.getJobId();
    return new JobHeader(
        JobRow.of(job, visit),
        report.getOutputPath(),
        Arrays.stream(Controls.Level.values())
            .map(
                level ->
                    new Option(
                        Request.spelling(level),
                        Words.capitalized(level.name()),
                        level.priority() == job.getPriority()))
            .toList(),
        List.of(
            Link.among("Summary", base, tab),
            Link.among("Tasks", base + "/tasks", tab),
            Link.among("Counters", base + "/counters", tab),
            Link.among("Configuration", base + "/configuration", tab)),
        tab);
  }

  Page page(String template, Object model) {
    return new Page(template, job.name() + " · " + tab, "Jobs", !job.finished(), model);
  }
}
