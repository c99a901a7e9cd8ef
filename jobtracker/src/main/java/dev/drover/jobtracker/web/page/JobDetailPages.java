package dev.drover.jobtracker.web.page;

import dev.drover.jobtracker.web.access.Visit;
import dev.drover.jobtracker.web.query.AttemptQuery;
import dev.drover.jobtracker.web.query.Window;
import dev.drover.protocol.http.Request;
import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.ListAttemptsResponse;
import dev.drover.protocol.message.Property;
import dev.drover.protocol.naming.Units;
import java.util.ArrayList;
import java.util.List;

/** A job's tabs of tasks, counters and configuration. */
public final class JobDetailPages {
  record Tasks(JobHeader header, List<Filter> filters, List<AttemptRow> attempts, Pager pager) {}

  record Filter(String filter, List<Link> choices) {}

  record Counters(JobHeader header, List<CounterTable> groups) {}

  record Configuration(JobHeader header, String search, List<Settings> lists) {}

  record Settings(String heading, String size, boolean open, List<Setting> settings) {}

  record Setting(String key, String text, boolean locked) {}

  private JobDetailPages() {}

  public static Page tasks(Visit visit) {
    Request request = visit.request();
    JobHeader header = JobHeader.of(visit, visit.job(), "Tasks");
    ListAttemptsResponse selected =
        visit
            .view()
            .attempts(
                header.job().jobId(),
                AttemptQuery.from(request).selection(Window.from(request), visit.now()));
    return header.page(
        "tasks",
        new Tasks(
            header,
            List.of(
                filter(request, "kind", "All", "map", "reduce"),
                filter(
                    request,
                    "state",
                    "All",
                    "running",
                    "succeeded",
                    "failed",
                    "killed",
                    "speculative"),
                filter(request, "order", "By task", "longest", "largest", "latest")),
            AttemptRow.of(selected.getAttemptsList(), visit.now()),
            Pager.of(request, selected.getTotal(), "attempt")));
  }

  public static Page counters(Visit visit) {
    JobReport job = visit.job();
    JobHeader header = JobHeader.of(visit, job, "Counters");
    return header.page("counters", new Counters(header, CounterTable.of(job.getCountersList())));
  }

  public static Page configuration(Visit visit) {
    JobHeader header = JobHeader.of(visit, visit.job(), "Configuration");
    String search = visit.request().text("search");
    List<Settings> lists =
        visit
            .maskedConfiguration()
            .map(
                all ->
                    List.of(
                        settings("Set by the job or its site", all, false, search),
                        settings("Hadoop's defaults", all, true, search)))
            .orElse(List.of());
    return header.page("configuration", new Configuration(header, search, lists));
  }

  private static Filter filter(Request request, String parameter, String none, String... values) {
    List<Link> choices = new ArrayList<>(List.of(Link.choosing(none, request, parameter, "")));
    for (String value : values) {
      choices.add(Link.choosing(Words.capitalized(value), request, parameter, value));
    }
    return new Filter(Words.capitalized(parameter), choices);
  }

  private static Settings settings(
      String heading, JobConfiguration all, boolean defaults, String search) {
    List<Setting> settings =
        all.getPropertiesList().stream()
            .filter(one -> one.getFromDefault() == defaults)
            .filter(one -> Words.contains(one.getName() + "=" + one.getValue(), search))
            .map(JobDetailPages::setting)
            .toList();
    return new Settings(
        heading, Units.count(settings.size()), !defaults || !search.isEmpty(), settings);
  }

  private static Setting setting(Property property) {
    return new Setting(property.getName(), property.getValue(), property.getIsFinal());
  }
}
