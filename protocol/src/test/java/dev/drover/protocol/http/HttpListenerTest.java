package dev.drover.protocol.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.drover.protocol.UserException;
import dev.drover.protocol.security.Listener;
import dev.drover.protocol.security.TlsIdentity;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.JobTrackerSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpListenerTest {
  private static final Duration LONG = Duration.ofMinutes(1);
  private static final String END = " HTTP/1.1\r\nConnection: close\r\n\r\n";

  @Test
  void refusesMalformedAndOversizedRequests() throws IOException {
    try (HttpListener server = listen(0, HttpListener.Limits.DEFAULT)) {
      assertThat(exchange(server, "GET /%zz" + END)).startsWith("HTTP/1.1 400");
      assertThat(exchange(server, "GET /" + "a".repeat(9000) + END)).startsWith("HTTP/1.1 400");
      assertThat(exchange(server, "DELETE /" + END)).startsWith("HTTP/1.1 501");
      assertThat(exchange(server, "POST / HTTP/1.0\r\nContent-Length: 999999\r\n\r\n"))
          .startsWith("HTTP/1.1 413");
      assertThat(exchange(server, "GET /?n=x" + END))
          .startsWith("HTTP/1.1 500")
          .doesNotContain("Exception");
      assertThat(exchange(server, "GET /?n=%207" + END)).endsWith("7\n");
    }
  }

  @Test
  void keepsServingAfterGarbage() throws IOException {
    Random random = new Random(1);
    try (HttpListener server = listen(0, HttpListener.Limits.DEFAULT)) {
      for (int round = 0; round < 100; round++) {
        byte[] request = "POST /?n=1 HTTP/1.1\r\nContent-Length: 3\r\n\r\nn=2".getBytes(ISO_8859_1);
        for (int flip = 0; flip <= round % 20; flip++) {
          request[random.nextInt(request.length)] = (byte) random.nextInt();
        }
        try (Socket socket = connect(server)) {
          socket.getOutputStream().write(request);
        }
      }
      assertThat(exchange(server, "GET /?n=7" + END)).endsWith("7\n");
    }
  }

  @Test
  void clientsThatHoardConnectionsLockNobodyOut() throws IOException {
    List<Socket> hoard = new ArrayList<>();
    try (HttpListener server = listen(0, new HttpListener.Limits(32, LONG.multipliedBy(10)))) {
      for (int client = 0; client < 64; client++) {
        hoard.add(connect(server));
        hoard.get(client).getOutputStream().write('G');
      }

      assertThat(exchange(server, "GET /?n=7" + END)).endsWith("7\n");
      assertThat(isClosedByServer(hoard.get(0))).isTrue();
    } finally {
      for (Socket socket : hoard) {
        socket.close();
      }
    }
  }

  @Test
  void dropsAClientThatTricklesItsRequest() throws IOException {
    try (HttpListener server = listen(0, new HttpListener.Limits(8, Duration.ofMillis(300)));
        Socket socket = connect(server)) {
      await()
          .atMost(LONG)
          .pollInterval(Duration.ofMillis(20))
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> socket.getOutputStream().write('G'))
                      .isInstanceOf(SocketException.class));
    }
  }

  @Test
  void aPortInUseNamesItsSetting() {
    try (HttpListener first = listen(0, HttpListener.Limits.DEFAULT)) {
      assertThatThrownBy(() -> listen(first.port(), HttpListener.Limits.DEFAULT))
          .isInstanceOf(UserException.class)
          .hasMessageContainingAll("port " + first.port(), "drover.web.port");
    }
  }

  @Test
  void speaksOnlyTlsIfItHasACertificate(@TempDir Path folder) throws Exception {
    SSLContext tls = selfSigned(folder.resolve("keys.p12"));
    Listener security =
        new Listener() {
          @Override
          public TlsIdentity identity() {
            return null;
          }

          @Override
          public Optional<SSLContext> serverContext() {
            return Optional.of(tls);
          }
        };
    try (HttpListener server =
            new HttpListener(
                security,
                0,
                JobTrackerSettings.WEB_PORT,
                HttpListener.Limits.DEFAULT,
                request -> Response.text("hello"));
        Socket socket =
            tls.getSocketFactory()
                .createSocket(connect(server), HostAndPort.LOOPBACK, server.port(), true)) {
      socket.getOutputStream().write(("GET /" + END).getBytes(ISO_8859_1));

      assertThat(socket.getInputStream()).asString(ISO_8859_1).endsWith("hello\n");
      assertThat(exchange(server, "GET /" + END)).doesNotContain("hello");
    }
  }

  private static SSLContext selfSigned(Path store) throws Exception {
    String password = "password";
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    new ProcessBuilder(
            keytool,
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=test",
            "-storepass",
            password,
            "-keystore",
            store.toString())
        .start()
        .waitFor();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password.toCharArray());
    KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
    own.init(keys, password.toCharArray());
    TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
    trusted.init(keys);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
    return context;
  }

  private static HttpListener listen(int port, HttpListener.Limits limits) {
    return new HttpListener(
        () -> null,
        port,
        JobTrackerSettings.WEB_PORT,
        limits,
        request -> Response.text(Long.toString(request.number("n", 0, 0, 9))));
  }

  private static Socket connect(HttpListener server) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
    socket.setSoTimeout((int) LONG.toMillis());
    return socket;
  }

  private static String exchange(HttpListener server, String request) throws IOException {
    try (Socket socket = connect(server)) {
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }

  private static boolean isClosedByServer(Socket socket) throws IOException {
    try {
      return socket.getInputStream().read() < 0;
    } catch (SocketException reset) {
      return true;
    }
  }
}
