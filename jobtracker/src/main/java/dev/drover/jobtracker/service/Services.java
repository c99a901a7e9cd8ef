package dev.drover.jobtracker.service;

import dev.drover.jobtracker.store.BlobStore;
import dev.drover.jobtracker.store.History;
import dev.drover.jobtracker.view.ClusterView;
import dev.drover.protocol.message.WorkerServiceGrpc;
import dev.drover.protocol.rpc.Authentication;
import dev.drover.protocol.rpc.Servers;
import dev.drover.protocol.security.CredentialRegistry;
import dev.drover.protocol.security.Role;
import dev.drover.protocol.security.TrackerSecurity;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallExecutorSupplier;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.ChannelOption;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that stands between the core and the outside: the gRPC services, the view and the metrics.
 */
public final class Services implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Services.class);
  private static final int CALL_THREADS = 64;
  private static final int CONNECTION_BACKLOG = 4096;
  private static final long BLOB_CLEAN_UP_MINUTES = 10;

  private final CoreThread core;
  private final TrackerSecurity security;
  private final TrackerView view;
  private final Submissions submissions;
  private final ClientEndpoint clients;
  private final WorkerEndpoint workers;
  private final AdminEndpoint admin;
  private final ExecutorService calls =
      new ForkJoinPool(
          CALL_THREADS,
          ForkJoinPool.defaultForkJoinWorkerThreadFactory,
          null,
          true,
          0,
          CALL_THREADS,
          1,
          saturated -> true,
          1,
          TimeUnit.MINUTES);
  private final ScheduledExecutorService housekeeping =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("housekeeping", true));

  @SuppressWarnings("FutureReturnValueIgnored") // The clean-up logs its own failures.
  public Services(
      CoreThread core,
      History history,
      BlobStore blobs,
      JobEndings endings,
      TrackerSecurity security,
      long epoch) {
    this.core = core;
    this.security = security;
    Inquiries inquiries = new Inquiries(core, epoch);
    view = new TrackerView(core, history, blobs, inquiries);
    submissions = new Submissions(core, blobs, history, view, epoch);
    clients =
        new ClientEndpoint(
            core, view, history, blobs, submissions, endings, calls, security.spansMachines());
    workers = new WorkerEndpoint(core, blobs, inquiries);
    admin = new AdminEndpoint(core, inquiries);
    housekeeping.scheduleWithFixedDelay(
        this::removeUnusedBlobs, BLOB_CLEAN_UP_MINUTES, BLOB_CLEAN_UP_MINUTES, TimeUnit.MINUTES);
  }

  public ClusterView view() {
    return view;
  }

  public PrometheusRegistry metrics() {
    PrometheusRegistry registry = new PrometheusRegistry();
    registry.register(new TrackerMetrics(core));
    return registry;
  }

  /** The address of the status page, ending in a slash, for the links in reports. */
  public void setStatusUrl(String url) {
    view.setStatusUrl(url);
  }

  public Server listen(int port) throws IOException {
    CredentialRegistry registry = security.registry();
    return Servers.configure(
            NettyServerBuilder.forAddress(
                security.bindAddress(port), Servers.transportSecurity(security)))
        .withOption(ChannelOption.SO_BACKLOG, CONNECTION_BACKLOG)
        .directExecutor()
        .callExecutor(new HeartbeatsInline())
        .addService(Authentication.protect(workers, registry, Role.WORKER))
        .addService(Authentication.protect(clients, registry, Role.ADMIN, Role.USER))
        .addService(Authentication.protect(admin, registry, Role.ADMIN))
        .build()
        .start();
  }

  @Override
  public void close() {
    housekeeping.shutdownNow();
    calls.shutdown();
  }

  private void removeUnusedBlobs() {
    try {
      submissions.removeUnusedBlobs();
    } catch (IOException | RuntimeException e) {
      LOG.warn("Cannot remove unused job files", e);
    }
  }

  /** Workers' heartbeats and answers never queue behind calls that block, or that wait for them. */
  private final class HeartbeatsInline implements ServerCallExecutorSupplier {
    @Override
    public <Q, R> @Nullable Executor getExecutor(ServerCall<Q, R> call, Metadata headers) {
      String method = call.getMethodDescriptor().getFullMethodName();
      return method.equals(WorkerServiceGrpc.getHeartbeatMethod().getFullMethodName())
              || method.equals(WorkerServiceGrpc.getAnswerMethod().getFullMethodName())
          ? null
          : calls;
    }
  }
}
