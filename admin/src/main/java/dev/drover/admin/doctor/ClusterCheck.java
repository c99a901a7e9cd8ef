package dev.drover.admin.doctor;

import dev.drover.admin.site.Parallel;
import dev.drover.admin.site.Site;
import dev.drover.admin.site.TrackerConnection;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.DiskHealth;
import dev.drover.protocol.message.WorkerReport;
import dev.drover.protocol.rpc.TrackerAddress;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import io.grpc.Status;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Checks the JobTracker that a job from here would use, its workers, and their links. */
final class ClusterCheck {
  private final Site site;
  private final Checklist checklist;

  ClusterCheck(Site site, Checklist checklist) {
    this.site = site;
    this.checklist = checklist;
  }

  void run() {
    Optional<Credential> credential = Credential.forClient(site.installation());
    HostAndPort address =
        TrackerAddress.forClient(site.installation(), site.settings(), credential).orElse(null);
    if (address == null) {
      checklist.ok("cluster", "None is running, so each job starts an embedded one");
      return;
    }
    if (credential.isEmpty()) {
      throw new UserException(
          "There is no credential for " + address + ". Set " + Credential.VARIABLE + ".");
    }
    try (TrackerConnection tracker = new TrackerConnection(address, credential.get())) {
      ClusterReport cluster = tracker.cluster();
      checklist.ok("cluster", "The JobTracker at " + address + " answers");
      if (!cluster.getVersion().equals(Installation.VERSION)) {
        checklist.warning("versions", "The JobTracker runs Drover " + cluster.getVersion() + ".");
      }
      List<WorkerReport> workers =
          cluster.getWorkersList().stream()
              .filter(worker -> worker.getState() != WorkerReport.State.DRAINED)
              .toList();
      workers.forEach(worker -> checkWorker(worker, cluster.getVersion()));
      checkCount(workers.size());
      checkLinks(
          tracker,
          workers.stream().filter(worker -> worker.getState() != WorkerReport.State.LOST).toList());
    }
  }

  private void checkCount(int workers) {
    int listed = site.hosts().size();
    if (workers == 0) {
      checklist.problem("workers", "There are none, so jobs would wait. Run start-cluster.sh.");
    } else if (workers < listed) {
      checklist.warning(
          "workers",
          "conf/workers lists %d hosts, and %d have joined. Run start-cluster.sh."
              .formatted(listed, workers));
    }
  }

  private void checkWorker(WorkerReport worker, String trackerVersion) {
    String name = name(worker);
    if (worker.getState() != WorkerReport.State.ACTIVE
        && worker.getState() != WorkerReport.State.DRAINING) {
      String state = worker.getState().name().toLowerCase(Locale.ROOT).replace('_', ' ');
      checklist.problem("workers", name + " is " + state + ". " + worker.getStateReason());
      return;
    }
    String versions =
        "%s runs Drover %s on Java %s"
            .formatted(name, worker.getInfo().getVersion(), worker.getInfo().getJavaVersion());
    if (worker.getInfo().getVersion().equals(trackerVersion)) {
      checklist.ok("versions", versions);
    } else {
      checklist.warning("versions", versions + ". Restart the cluster to bring it up to date.");
    }
    for (DiskHealth disk : worker.getHealth().getDisksList()) {
      String where = name + ": " + disk.getPath();
      if (disk.getProblem().isEmpty()) {
        checklist.ok("disks", "%s has %,d MB free".formatted(where, disk.getFreeBytes() >> 20));
      } else {
        checklist.problem("disks", where + ": " + disk.getProblem());
      }
    }
  }

  private void checkLinks(TrackerConnection tracker, List<WorkerReport> workers) {
    int before = checklist.problems();
    Map<String, CompletableFuture<String>> errors = new LinkedHashMap<>();
    try (Parallel parallel = new Parallel()) {
      for (WorkerReport from : workers) {
        for (WorkerReport to : workers) {
          if (!from.getWorkerId().equals(to.getWorkerId())) {
            errors.put(
                "%s cannot fetch from %s on port %d"
                    .formatted(name(from), name(to), to.getInfo().getShufflePort()),
                parallel.start(() -> tracker.probeLink(from.getWorkerId(), to.getWorkerId())));
          }
        }
      }
      errors.forEach(this::reportLink);
    } catch (UserException e) {
      if (Status.fromThrowable(e).getCode() != Status.Code.PERMISSION_DENIED) {
        throw e;
      }
      checklist.warning("links", "Not checked: that needs an administrator's credential.");
      return;
    }
    if (checklist.problems() == before && !errors.isEmpty()) {
      checklist.ok("links", "All " + errors.size() + " links between workers work");
    }
  }

  private void reportLink(String link, CompletableFuture<String> probe) {
    String error = Parallel.result(probe);
    if (!error.isEmpty()) {
      checklist.problem("links", link + " (" + error + "). Check routes and firewalls.");
    }
  }

  private static String name(WorkerReport worker) {
    return worker.getWorkerId() + " (" + worker.getInfo().getShuffleAddress() + ")";
  }
}
