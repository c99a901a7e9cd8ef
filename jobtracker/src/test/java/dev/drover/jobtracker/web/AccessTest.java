package dev.drover.jobtracker.web;

import static dev.drover.jobtracker.web.Website.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.drover.protocol.security.Role;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest {
  private Website site;

  @BeforeEach
  void start(@TempDir Path folder) {
    site = new Website(folder);
    site.fake.map("w1", 100, 1);
  }

  @AfterEach
  void stop() {
    site.close();
  }

  @Test
  void strangersAndWorkersSeeOnlyHowToGetAToken() throws Exception {
    String worker = site.issue("worker", Role.WORKER);
    for (String path : Iterables.concat(Website.SHARED_PATHS, Website.PRIVATE_PATHS)) {
      for (HttpRequest.Builder request :
          List.of(
              site.request(path),
              site.request(path + "?token=wrong"),
              site.request(path, "wrong"),
              site.request(path, worker))) {
        HttpResponse<String> response = site.send(request);
        assertThat(response.statusCode()).as(path).isEqualTo(401);
        assertThat(response.body()).contains("token").doesNotContain("word count", "w1");
      }
    }
    assertThat(site.send(site.request("/")).body()).contains("start-cluster.sh");
    assertThat(site.send(site.request("/health")).body()).isEqualTo("ok\n");
  }

  @Test
  void theLinkTradesItsTokenForACookieThatDoesNotRevealIt() throws Exception {
    String token = site.security.webToken();

    HttpResponse<String> response = site.send(site.request("/jobs?search=a&token=" + token));

    assertThat(response.headers().firstValue("location")).hasValue("/jobs?search=a");
    assertThat(response.headers().firstValue("set-cookie").orElseThrow())
        .containsIgnoringCase("HttpOnly")
        .contains("SameSite=Lax")
        .doesNotContain(token);
    assertThat(status(withCookie(JOB, cookie(token)))).isEqualTo(200);
  }

  @Test
  void theLinkNeverLeadsToAnotherSite() throws Exception {
    HttpRequest.Builder request =
        site.request("//other.invalid/?token=" + site.security.webToken());

    assertThat(site.send(request).headers().firstValue("location")).hasValue("/");
  }

  @Test
  void aChangedCookieIsRefused() throws Exception {
    String cookie = cookie(site.security.webToken());
    int middle = cookie.length() - 20;
    char other = cookie.charAt(middle) == 'A' ? 'B' : 'A';

    for (String changed :
        List.of(
            cookie.substring(0, middle) + other + cookie.substring(middle + 1),
            cookie.substring(0, middle),
            cookie + "AAA")) {
      assertThat(status(withCookie("/", changed))).isEqualTo(401);
    }
  }

  @Test
  void revokingATokenEndsItsCookie() throws Exception {
    String cookie = cookie(site.issue("ann", Role.USER));

    site.security.registry().revoke("ann");

    assertThat(status(withCookie("/", cookie))).isEqualTo(401);
  }

  @Test
  void usersListAllJobsButOpenAndControlOnlyTheirOwn() throws Exception {
    String ann = site.issue("ann", Role.USER);
    String bob = site.issue("bob", Role.USER);

    for (String path : Website.SHARED_PATHS) {
      assertThat(status(site.request(path, bob))).as(path).isEqualTo(200);
    }
    for (String path : Website.PRIVATE_PATHS) {
      assertThat(status(site.request(path, ann))).as(path).isEqualTo(200);
      assertThat(status(site.request(path, bob))).as(path).isEqualTo(403);
    }
    for (String job : List.of(JOB, "/api/v1" + JOB)) {
      for (String control : List.of("/kill", "/priority")) {
        assertThat(site.post(site.request(job + control, bob), "priority=low").statusCode())
            .isEqualTo(403);
      }
    }
    assertThat(site.fake.orders).isEmpty();

    site.post(site.request("/api/v1" + JOB + "/priority", ann), "priority=Very_High");
    site.post(site.request("/api/v1" + JOB + "/kill", ann), "");

    assertThat(site.fake.orders)
        .containsExactly("job_1_0001 gets PRIORITY_VERY_HIGH", "ann kills job_1_0001");
  }

  @Test
  void aCookieAloneCannotControlAJob() throws Exception {
    String cookie = cookie(site.issue("ann", Role.USER));
    String bobsFormToken = formToken(cookie(site.issue("bob", Role.USER)));

    assertThat(status(withCookie(JOB + "/kill", cookie))).isEqualTo(405);
    for (String path : List.of(JOB + "/kill", "/api/v1" + JOB + "/kill")) {
      for (String form : List.of("", "form_token=" + bobsFormToken)) {
        assertThat(site.post(withCookie(path, cookie), form).statusCode()).isEqualTo(403);
      }
    }
    assertThat(site.fake.orders).isEmpty();

    site.post(withCookie(JOB + "/kill", cookie), "form_token=" + formToken(cookie));

    assertThat(site.fake.orders).containsExactly("ann kills job_1_0001");
  }

  private String cookie(String token) throws Exception {
    HttpResponse<String> response = site.post(site.request("/"), "token=" + token);
    return response.headers().firstValue("set-cookie").orElseThrow().split(";", 2)[0];
  }

  private String formToken(String cookie) throws Exception {
    String page = site.send(withCookie("/", cookie)).body();
    return page.replaceFirst("(?s).*name=\"form_token\" value=\"([^\"]+)\".*", "$1");
  }

  private HttpRequest.Builder withCookie(String path, String cookie) {
    return site.request(path).header("Cookie", cookie);
  }

  private int status(HttpRequest.Builder request) throws Exception {
    return site.send(request).statusCode();
  }
}
