package dev.drover.jobtracker.web.page;

import dev.drover.jobtracker.web.access.Visit;
import dev.drover.jobtracker.web.query.Window;
import dev.drover.protocol.message.DiskHealth;
import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.message.WorkerReport;
import dev.drover.protocol.naming.Units;
import java.util.Comparator;
import java.util.List;

/** The workers with their health and disks, those in trouble first. */
public final class WorkersPage {
  record Model(String search, List<Row> workers, Pager pager) {}

  record Row(
      String worker,
      String machine,
      String state,
      String tone,
      String reason,
      List<Meter> meters,
      int attempts,
      List<Disk> disks,
      String heard) {}

  record Disk(String path, String free, String problem) {}

  private WorkersPage() {}

  public static Page of(Visit visit) {
    String search = visit.request().text("search");
    List<WorkerReport> workers =
        visit.view().cluster().getWorkersList().stream()
            .filter(
                one -> Words.contains(one.getWorkerId() + " " + one.getInfo().getHost(), search))
            .sorted(
                Comparator.comparing((WorkerReport worker) -> !needsAttention(worker))
                    .thenComparing(WorkerReport::getWorkerId))
            .toList();
    List<Row> rows =
        Window.from(visit.request()).of(workers).stream()
            .map(worker -> row(worker, visit.now()))
            .toList();
    Model model = new Model(search, rows, Pager.of(visit.request(), workers.size(), "worker"));
    return new Page("workers", "Workers", "Workers", true, model);
  }

  static boolean isActive(WorkerReport worker) {
    return worker.getState() == WorkerReport.State.ACTIVE;
  }

  static boolean needsAttention(WorkerReport worker) {
    return switch (worker.getState()) {
      case DRAINING, DRAINED -> false;
      case ACTIVE ->
          worker.getHealth().getDisksList().stream().anyMatch(disk -> !disk.getProblem().isEmpty());
      case UNHEALTHY, SET_ASIDE, LOST, UNRECOGNIZED -> true;
    };
  }

  private static Row row(WorkerReport worker, long now) {
    WorkerInfo info = worker.getInfo();
    String troubledTone = needsAttention(worker) ? "failed" : "killed";
    return new Row(
        worker.getWorkerId(),
        "%s, Drover %s, Java %s"
            .formatted(info.getHost(), info.getVersion(), info.getJavaVersion()),
        Words.capitalized(worker.getState().name()),
        isActive(worker) ? "succeeded" : troubledTone,
        worker.getStateReason().isEmpty()
            ? worker.getHealth().getProblem()
            : worker.getStateReason(),
        List.of(
            Meter.count("Cores in use", worker.getUsedCores(), info.getCores()),
            Meter.bytes(
                "Memory in use",
                (long) worker.getUsedMemoryMb() << 20,
                (long) info.getMemoryMb() << 20)),
        worker.getRunningAttempts(),
        worker.getHealth().getDisksList().stream().map(WorkersPage::disk).toList(),
        worker.getLastHeartbeatTime() == 0
            ? "not yet"
            : Units.duration(now - worker.getLastHeartbeatTime()) + " ago");
  }

  private static Disk disk(DiskHealth disk) {
    return new Disk(
        disk.getPath(),
        Units.bytes(disk.getFreeBytes()) + " free of " + Units.bytes(disk.getTotalBytes()),
        disk.getProblem());
  }
}
