package dev.drover.jobtracker.web.page;

import dev.drover.jobtracker.web.access.Visit;
import dev.drover.jobtracker.web.chart.UsageChart;
import dev.drover.jobtracker.web.query.UsageHistory;
import dev.drover.jobtracker.web.query.Window;
import dev.drover.protocol.http.Request;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.ListJobsResponse;
import dev.drover.protocol.message.QueueReport;
import dev.drover.protocol.naming.Units;
import java.util.List;

/** The front page, and the list of all jobs. */
public final class ClusterPages {
  private static final int JOBS_ON_FRONT = 12;

  record Overview(
      String version,
      String uptime,
      List<Meter> meters,
      String running,
      String waiting,
      String trouble,
      List<Link> ranges,
      List<UsageChart> charts,
      String search,
      List<JobRow> jobs,
      String allJobs,
      List<QueueRow> queues) {}

  record QueueRow(
      String queue,
      String weight,
      String limit,
      String share,
      String used,
      String running,
      String waiting,
      String pending) {}

  record JobList(String search, List<JobRow> jobs, Pager pager) {}

  private ClusterPages() {}

  public static Page overview(Visit visit, UsageHistory usage) {
    Request request = visit.request();
    ClusterReport cluster = visit.view().cluster();
    ListJobsResponse jobs = visit.view().jobs(new Window(0, JOBS_ON_FRONT).jobs(""));
    UsageHistory.Range range = UsageHistory.Range.from(request);
    long active = cluster.getWorkersList().stream().filter(WorkersPage::isActive).count();
    Overview overview =
        new Overview(
            cluster.getVersion(),
            Units.duration(visit.now() - cluster.getStartTime()),
            List.of(
                Meter.count("Cores in use", cluster.getUsedCores(), cluster.getTotalCores()),
                Meter.bytes(
                    "Memory in use",
                    cluster.getUsedMemoryMb() << 20,
                    cluster.getTotalMemoryMb() << 20),
                Meter.count("Active workers", active, cluster.getWorkersCount())),
            Units.count(cluster.getRunningJobs()),
            Units.count(cluster.getWaitingJobs()),
            trouble(cluster),
            List.of(
                Link.choosing("10 minutes", request, "range", ""),
                Link.choosing("Hour", request, "range", "hour"),
                Link.choosing("Day", request, "range", "day")),
            UsageChart.of(usage.points(range), range),
            "",
            rows(jobs, visit),
            jobs.getTotal() > JOBS_ON_FRONT ? Units.count(jobs.getTotal(), "job") : "",
            cluster.getQueuesList().stream().map(ClusterPages::row).toList());
    return new Page("overview", "Overview", "Overview", true, overview);
  }

  public static Page jobs(Visit visit) {
    Request request = visit.request();
    String search = request.text("search");
    ListJobsResponse jobs = visit.view().jobs(Window.from(request).jobs(search));
    JobList list =
        new JobList(search, rows(jobs, visit), Pager.of(request, jobs.getTotal(), "job"));
    return new Page("jobs", "Jobs", "Jobs", true, list);
  }

  private static List<JobRow> rows(ListJobsResponse jobs, Visit visit) {
    return jobs.getJobsList().stream().map(job -> JobRow.of(job, visit)).toList();
  }

  private static String trouble(ClusterReport cluster) {
    if (cluster.getWorkersCount() == 0) {
      return "No worker has joined, so jobs will wait. Start one with bin/start-cluster.sh.";
    }
    long troubled = cluster.getWorkersList().stream().filter(WorkersPage::needsAttention).count();
    return troubled == 0
        ? ""
        : Units.count(troubled, "worker") + (troubled == 1 ? " needs" : " need") + " attention.";
  }

  private static QueueRow row(QueueReport queue) {
    return new QueueRow(
        queue.getName(),
        Units.decimal(queue.getWeight()),
        queue.getMaxCores() == 0 ? "none" : Units.count(queue.getMaxCores()),
        Units.count(queue.getFairShareCores()),
        Units.count(queue.getUsedCores()),
        Units.count(queue.getRunningJobs()),
        Units.count(queue.getWaitingJobs()),
        Units.count(queue.getPendingTasks()));
  }
}
