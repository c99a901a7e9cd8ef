package dev.drover.jobtracker.web;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import dev.drover.jobtracker.view.FakeCluster;
import dev.drover.protocol.security.Caller;
import dev.drover.protocol.security.Role;
import dev.drover.protocol.security.TrackerSecurity;
import dev.drover.protocol.settings.Installation;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;

/** A status server over a fake cluster, and a client for it. */
final class Website implements AutoCloseable {
  static final String JOB = "/jobs/" + FakeCluster.JOB;
  static final String ATTEMPT = "/attempts/attempt_1_0001_m_000000_0";

  /** What only the job's owner may read. */
  static final List<String> PRIVATE_PATHS =
      List.of(
          JOB,
          JOB + "/tasks",
          JOB + "/counters",
          JOB + "/configuration",
          "/tasks/task_1_0001_m_000000",
          ATTEMPT,
          ATTEMPT + "/stack",
          "/api/v1" + JOB,
          "/api/v1" + JOB + "/findings",
          "/api/v1" + JOB + "/configuration",
          "/api/v1" + JOB + "/attempts",
          "/api/v1" + ATTEMPT,
          "/api/v1" + ATTEMPT + "/log",
          "/api/v1" + ATTEMPT + "/stack");

  static final List<String> SHARED_PATHS =
      List.of(
          "/",
          "/jobs",
          "/workers",
          "/metrics",
          "/api/v1/cluster",
          "/api/v1/cluster/usage",
          "/api/v1/jobs");

  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final FakeCluster fake = new FakeCluster();
  final PrometheusRegistry metrics = new PrometheusRegistry();
  final TrackerSecurity security;

  /** Starts at the first request, as it then reads the fake from a thread of its own. */
  private final Supplier<StatusServer> server;

  Website(Path folder) {
    security = TrackerSecurity.open(new Installation(folder, folder, folder), null);
    server = Suppliers.memoize(() -> StatusServer.start(0, security, fake, metrics));
  }

  String issue(String name, Role role) {
    return security.registry().issue(new Caller(name, role));
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.get().port() + path));
  }

  HttpRequest.Builder request(String path, String token) {
    return request(path).header("Authorization", "Bearer " + token);
  }

  HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
    return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  HttpResponse<String> post(HttpRequest.Builder request, String form)
      throws IOException, InterruptedException {
    return send(request.POST(HttpRequest.BodyPublishers.ofString(form)));
  }

  /** As the administrator. */
  HttpResponse<String> get(String path) throws IOException, InterruptedException {
    return send(request(path, security.webToken()));
  }

  @Override
  public void close() {
    server.get().close();
  }
}
