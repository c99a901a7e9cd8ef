package dev.drover.client.command;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.message.WorkerReport;
import dev.drover.protocol.message.WorkerReport.State;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The workers of one host on their way out. */
record Draining(Set<String> workerIds) {
  /** Takes the first report after the request. */
  static Draining of(String host, ClusterReport cluster) {
    return new Draining(
        cluster.getWorkersList().stream()
            .filter(worker -> worker.getState() == State.DRAINING)
            .filter(worker -> names(worker).anyMatch(host::equalsIgnoreCase))
            .map(WorkerReport::getWorkerId)
            .collect(Collectors.toSet()));
  }

  /** Throws {@link UserException} if a worker was lost instead. */
  boolean isOver(ClusterReport cluster) {
    boolean over = true;
    for (WorkerReport worker : cluster.getWorkersList()) {
      if (workerIds.contains(worker.getWorkerId())) {
        if (worker.getState() == State.LOST) {
          throw new UserException(
              "Worker %s was lost before it had drained, so its work runs again elsewhere. Check that it has stopped."
                  .formatted(worker.getWorkerId()));
        }
        over &= worker.getState() != State.DRAINING;
      }
    }
    return over;
  }

  private static Stream<String> names(WorkerReport worker) {
    WorkerInfo info = worker.getInfo();
    return Stream.concat(
        Stream.of(worker.getWorkerId(), info.getHost(), info.getShuffleAddress()),
        info.getHostAliasesList().stream());
  }
}
