package dev.drover.client.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.ClientServiceGrpc;
import dev.drover.protocol.message.ClientServiceGrpc.ClientServiceBlockingStub;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.GetClusterRequest;
import dev.drover.protocol.message.GetJobRequest;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.ListJobsRequest;
import dev.drover.protocol.settings.ClientSettings;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls to a site's JobTracker. Connects at first use, and may be used by several threads. */
public final class Tracker {
  private static final long RETRY_MILLIS = 200;
  private static final long REGISTRATION_POLL_MILLIS = 10;

  /** A call that needs more than the blocking stub of the client service. */
  public interface ChannelCall<T> {
    T make(ManagedChannel channel) throws IOException;
  }

  private final Site site;
  private volatile @Nullable Endpoint endpoint;

  public Tracker(Site site) {
    this.site = site;
  }

  public Site site() {
    return site;
  }

  /** Whether a cluster is configured or has been started, so that jobs need no embedded one. */
  public boolean hasCluster() throws IOException {
    return Endpoint.configured(site).isPresent();
  }

  /** Starts the embedded cluster, without waiting for it, if there is no other. */
  public void startEmbeddedIfNeeded() throws IOException {
    try {
      if (endpoint == null && !hasCluster()) {
        EmbeddedCluster.shared(site.installation());
      }
    } catch (UserException e) {
      throw new ClusterException(e.getMessage());
    }
  }

  public boolean isEmbedded() throws IOException {
    return endpoint().embedded();
  }

  /** Connects and makes one cheap call, so that a later one finds its classes initialised. */
  public void warmUp() throws IOException {
    if (EmbeddedCluster.isShared(site.installation())) {
      // The call must wait for the cluster to start, and this need not.
      Endpoint.loadTransport();
    }
    call(stub -> stub.listJobs(ListJobsRequest.newBuilder().setLimit(1).build()));
  }

  public ClusterReport cluster() throws IOException {
    return call(stub -> stub.getCluster(GetClusterRequest.getDefaultInstance()));
  }

  /** Starts the embedded cluster if need be, whose worker registers just after it is ready. */
  public ClusterReport clusterForJobs() throws IOException {
    startEmbeddedIfNeeded();
    long deadline = System.nanoTime() + callTimeout().toNanos();
    ClusterReport cluster = cluster();
    while (isEmbedded() && cluster.getTotalCores() == 0 && System.nanoTime() < deadline) {
      pause(REGISTRATION_POLL_MILLIS);
      cluster = cluster();
    }
    return cluster;
  }

  /** The job's report, as soon as the job has ended or the wait is over. */
  public JobReport job(String jobId, long waitMillis, boolean withCounters) throws IOException {
    GetJobRequest request =
        GetJobRequest.newBuilder()
            .setJobId(jobId)
            .setWaitMillis(waitMillis)
            .setWithCounters(withCounters)
            .build();
    return onChannel(channel -> stub(channel, waitMillis).getJob(request));
  }

  public <T> T call(Function<ClientServiceBlockingStub, T> call) throws IOException {
    return onChannel(channel -> call.apply(stub(channel, 0)));
  }

  /** Makes one try, and turns its failure into a message for the user. */
  public <T> T onChannel(ChannelCall<T> call) throws IOException {
    try {
      Endpoint target = endpoint();
      try {
        return call.make(target.channel());
      } catch (StatusRuntimeException e) {
        throw explain(target, e.getStatus());
      }
    } catch (UserException e) {
      throw new ClusterException(e.getMessage());
    }
  }

  /** A call that may be repeated without harm. */
  public interface Repeatable<T> {
    T make() throws IOException;
  }

  /** Repeats the call while the JobTracker is away, as it is during a restart. */
  public <T> T patiently(Repeatable<T> call) throws IOException {
    return patiently(site.settings().get(ClientSettings.RECONNECT_TIMEOUT), call);
  }

  public <T> T patiently(Duration patience, Repeatable<T> call) throws IOException {
    long start = System.nanoTime();
    for (boolean first = true; ; first = false) {
      try {
        return call.make();
      } catch (ClusterException e) {
        if (!e.isUnreachable()
            || Duration.ofNanos(System.nanoTime() - start).compareTo(patience) > 0) {
          throw e;
        }
        if (first) {
          System.err.println("Lost the JobTracker at " + endpoint().address() + "; reconnecting.");
        }
      }
      pause(RETRY_MILLIS);
      relocate();
    }
  }

  public Duration callTimeout() {
    return site.settings().get(ClientSettings.CALL_TIMEOUT);
  }

  private static void pause(long millis) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  private static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("Interrupted while calling the JobTracker");
  }

  private ClientServiceBlockingStub stub(ManagedChannel channel, long waitMillis) {
    return ClientServiceGrpc.newBlockingStub(channel)
        .withDeadlineAfter(callTimeout().plusMillis(waitMillis).toMillis(), MILLISECONDS);
  }

  private Endpoint endpoint() throws IOException {
    Endpoint known = endpoint;
    if (known == null) {
      known = locate().orElseThrow(Tracker::noCluster);
      endpoint = known;
    }
    return known;
  }

  /** A JobTracker that takes any free port comes back on another. */
  private void relocate() throws IOException {
    Optional<Endpoint> found = locate();
    if (found.isPresent()) {
      endpoint = found.get();
    }
  }

  private Optional<Endpoint> locate() throws IOException {
    Endpoint known = endpoint;
    Optional<Endpoint> configured =
        known != null && known.embedded() ? Optional.empty() : Endpoint.configured(site);
    boolean mayEmbed = known == null || known.embedded();
    return configured.isEmpty() && mayEmbed && EmbeddedCluster.isShared(site.installation())
        ? Optional.of(EmbeddedCluster.shared(site.installation()).endpoint())
        : configured;
  }

  private static ClusterException noCluster() {
    return new ClusterException(
        "No Drover cluster is running or configured. Start one with start-cluster.sh, or set"
            + " drover.jobtracker.address.");
  }

  private static IOException explain(Endpoint target, Status status) {
    if (Thread.currentThread().isInterrupted()) {
      return interrupted();
    }
    Throwable cause = status.getCause();
    String description =
        Objects.requireNonNullElse(status.getDescription(), status.getCode().name());
    return switch (status.getCode()) {
      case DEADLINE_EXCEEDED -> unreachable(target, "it does not answer");
      case UNAVAILABLE, CANCELLED ->
          unreachable(target, cause == null ? description : rootMessage(cause));
      case INTERNAL, UNKNOWN, UNIMPLEMENTED ->
          new ClusterException(
              status.getCode(),
              "The server at %s gave an unexpected answer (%s). If it is a JobTracker, see its log."
                  .formatted(target.address(), description));
      default -> new ClusterException(status.getCode(), description);
    };
  }

  private static ClusterException unreachable(Endpoint target, String reason) {
    return new ClusterException(
        Status.Code.UNAVAILABLE,
        ("Cannot reach the JobTracker at %s: %s. Start it with start-cluster.sh, or correct"
                + " drover.jobtracker.address.")
            .formatted(target.address(), reason));
  }

  private static String rootMessage(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    return Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
  }
}
