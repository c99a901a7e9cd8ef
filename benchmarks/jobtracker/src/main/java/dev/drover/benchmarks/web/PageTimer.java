package dev.drover.benchmarks.web;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Fetches pages, and keeps how long each took from the request to its last byte. */
final class PageTimer {
  private static final class Timings {
    final List<Long> millis = new ArrayList<>();
    int bytes;
  }

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Map<String, Timings> pages = new LinkedHashMap<>();
  private final URI site;
  private final String token;

  PageTimer(URI site, String token) {
    this.site = site;
    this.token = token;
  }

  /** Fetches each once. The keys name the pages, and the values are their paths. */
  void round(Map<String, String> paths) throws IOException, InterruptedException {
    for (Map.Entry<String, String> page : paths.entrySet()) {
      long start = System.nanoTime();
      int bytes = fetch(page.getValue());
      Timings timings = pages.computeIfAbsent(page.getKey(), unused -> new Timings());
      timings.millis.add((System.nanoTime() - start) / 1_000_000);
      timings.bytes = bytes;
    }
  }

  /** Returns the page's size. */
  int fetch(String path) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(site.resolve(path))
            .header("Authorization", "Bearer " + token)
            .build();
    HttpResponse<byte[]> response = client.send(request, HttpResponse.BodyHandlers.ofByteArray());
    if (response.statusCode() != 200) {
      throw new IOException(path + " answered " + response.statusCode());
    }
    return response.body().length;
  }

  /** Prints and forgets the timings so far, and returns the longest. */
  long print(String heading) {
    System.out.printf("%n%-32s  loads  first ms  median ms  slowest ms    KB%n", heading);
    long slowest = 0;
    for (Map.Entry<String, Timings> page : pages.entrySet()) {
      List<Long> millis = page.getValue().millis;
      List<Long> sorted = millis.stream().sorted().toList();
      long longest = sorted.get(sorted.size() - 1);
      System.out.printf(
          "%-32s  %5d  %8d  %9d  %10d  %4d%n",
          page.getKey(),
          millis.size(),
          millis.get(0),
          sorted.get(sorted.size() / 2),
          longest,
          page.getValue().bytes >> 10);
      slowest = Math.max(slowest, longest);
    }
    pages.clear();
    return slowest;
  }
}
