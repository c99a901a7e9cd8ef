package dev.drover.product.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.hadoop.mapreduce.Job;

/** Reads a cluster's JSON API as its administrator. */
record StatusApi(TestCluster cluster) {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  JsonObject get(String path) throws IOException, InterruptedException {
    URI link = cluster.statusLink();
    HttpRequest request =
        HttpRequest.newBuilder(link.resolve("/api/v1" + path))
            .header("Authorization", link.getQuery().replace("token=", "Bearer "))
            .build();
    HttpResponse<String> response = CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JsonParser.parseString(response.body()).getAsJsonObject();
  }

  List<JsonObject> list(String path, String field) throws IOException, InterruptedException {
    return StreamSupport.stream(get(path).getAsJsonArray(field).spliterator(), false)
        .map(JsonElement::getAsJsonObject)
        .toList();
  }

  /** The text of each finding, by kind. */
  Map<String, String> findings(Job job) throws IOException, InterruptedException {
    Map<String, String> findings = new LinkedHashMap<>();
    for (JsonObject finding : list("/jobs/" + job.getJobID() + "/findings", "findings")) {
      findings.put(
          finding.get("kind").getAsString(),
          String.join(
              "\n",
              finding.get("title").getAsString(),
              finding.get("detail").getAsString(),
              finding.get("remedy").getAsString()));
    }
    return findings;
  }
}
