package dev.drover.product.faults;

import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.Pattern;

final class Clusters {
  private Clusters() {}

  /** One that gives up on workers, links and stragglers within seconds. */
  static TestCluster.Builder impatient() {
    return TestCluster.builder()
        .set("drover.jobtracker.worker.expiry.millis", 5000)
        .set("drover.jobtracker.worker.set.aside.millis", 1000)
        .set("drover.jobtracker.fetch.patience.millis", 1000)
        .set("drover.jobtracker.speculation.delay.millis", 1000);
  }

  /** Each worker's port of one kind: shuffle or metrics. */
  static List<Integer> workerPorts(TestCluster cluster, String kind) {
    String status = cluster.drover("cluster", "status", "--json").requireSuccess().out();
    return Pattern.compile("\"" + kind + "Port\"\\s*:\\s*(\\d+)")
        .matcher(status)
        .results()
        .map(port -> Integer.valueOf(port.group(1)))
        .toList();
  }

  static HttpResponse<String> get(int port, String path) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
  }
}
