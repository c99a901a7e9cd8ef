package dev.drover.admin.credentials;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.admin.site.TrackerConnection;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.ClientServiceGrpc;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.GetClusterRequest;
import dev.drover.protocol.rpc.Authentication;
import dev.drover.protocol.rpc.Servers;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.security.Role;
import dev.drover.protocol.security.Tls;
import dev.drover.protocol.security.TlsIdentity;
import dev.drover.protocol.security.TrackerSecurity;
import dev.drover.protocol.settings.ClusterSettings;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Settings;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CertificateAuthorityTest {
  private static final Settings DEFAULTS = new Settings(Map.of());
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  @TempDir Path folder;

  @Test
  void aClientTrustsOnlyItsOwnClustersJobTracker() throws IOException {
    CertificateAuthority ours = authority("ours", DEFAULTS);
    String trusted = ours.certificatePem();

    assertThat(askJobTracker(ours.certifyJobTracker(List.of("10.1.2.3")), trusted))
        .isEqualTo(System.getProperty("user.name"));
    assertThatThrownBy(() -> askJobTracker(ours.certifyWorker(), trusted))
        .hasMessageContaining(Tls.JOBTRACKER_NAME);
    TlsIdentity foreign = authority("theirs", DEFAULTS).certifyJobTracker(List.of());
    assertThatThrownBy(() -> askJobTracker(foreign, trusted)).hasMessageContaining("PKIX");
  }

  @Test
  void aReducerTrustsOnlyItsOwnClustersWorkers() throws IOException {
    CertificateAuthority ours = authority("ours", DEFAULTS);
    String trusted = ours.certificatePem();

    assertThat(readFromWorker(ours.certifyWorker(), trusted)).isEqualTo(42);
    for (TlsIdentity wrong :
        List.of(ours.certifyJobTracker(List.of()), authority("theirs", DEFAULTS).certifyWorker())) {
      assertThatThrownBy(() -> readFromWorker(wrong, trusted))
          .isInstanceOf(SSLHandshakeException.class);
    }
  }

  @Test
  void theAuthorityIsMadeOnce() {
    assertThat(authority("ours", DEFAULTS).certificatePem())
        .isEqualTo(authority("ours", DEFAULTS).certificatePem());
  }

  @Test
  void aWorkersCredentialCarriesItsCertificate() throws IOException {
    TlsIdentity identity = authority("ours", DEFAULTS).certifyWorker();
    Credential read =
        Credential.parse(
            new Credential("w", "t", null, identity.authorityPem(), identity).format());

    assertThat(read.authorityPem()).doesNotContain("PRIVATE");
    assertThat(readFromWorker(read.identity(), read.authorityPem())).isEqualTo(42);
  }

  @Test
  void theOperatorsOwnAuthoritySigns() throws IOException {
    String own = authority("company", DEFAULTS).certificatePem();

    TlsIdentity worker = authority("ours", ownAuthority("company", "company")).certifyWorker();

    assertThat(readFromWorker(worker, own)).isEqualTo(42);
    assertThat(installation("ours").credentials()).doesNotExist();
  }

  @Test
  void mistakesInTheOperatorsOwnAuthorityAreNamed() throws IOException {
    CertificateAuthority company = authority("company", DEFAULTS);
    authority("other", DEFAULTS);
    Settings good = ownAuthority("company", "company");
    Path leaf = Files.writeString(folder.resolve("leaf"), company.certifyWorker().certificatePem());

    Map.of(
            ownAuthority("company", "other"),
            "matching",
            good.with(ClusterSettings.AUTHORITY_KEY, ""),
            "Set both",
            good.with(ClusterSettings.AUTHORITY_KEY, leaf),
            "holds no private key",
            good.with(ClusterSettings.AUTHORITY_KEY, "missing"),
            "Cannot read",
            good.with(ClusterSettings.AUTHORITY_CERTIFICATE, leaf),
            "may not sign")
        .forEach(
            (settings, message) ->
                assertThatThrownBy(() -> authority("ours", settings).certifyWorker())
                    .isInstanceOf(UserException.class)
                    .hasMessageContaining(message));
  }

  private Settings ownAuthority(String certificateOf, String keyOf) {
    return DEFAULTS
        .with(
            ClusterSettings.AUTHORITY_CERTIFICATE,
            installation(certificateOf).credentials().resolve("authority.pem"))
        .with(
            ClusterSettings.AUTHORITY_KEY,
            installation(keyOf).credentials().resolve("authority.key"));
  }

  private CertificateAuthority authority(String cluster, Settings settings) {
    return CertificateAuthority.open(installation(cluster), settings);
  }

  private Installation installation(String cluster) {
    return new Installation(folder, folder, folder.resolve(cluster));
  }

  /** Returns the caller's name, as a server with this identity saw it. */
  private String askJobTracker(TlsIdentity identity, String trusted) throws IOException {
    Installation installation = installation("tracker");
    TrackerSecurity security = TrackerSecurity.open(installation, identity);
    ClientServiceGrpc.ClientServiceImplBase service =
        new ClientServiceGrpc.ClientServiceImplBase() {
          @Override
          public void getCluster(GetClusterRequest request, StreamObserver<ClusterReport> reply) {
            reply.onNext(
                ClusterReport.newBuilder().setVersion(Authentication.caller().name()).build());
            reply.onCompleted();
          }
        };
    Server server =
        Servers.configure(
                NettyServerBuilder.forAddress(
                    new InetSocketAddress(LOOPBACK, 0), Servers.transportSecurity(security)))
            .addService(Authentication.protect(service, security.registry(), Role.ADMIN))
            .build()
            .start();
    String token = Credential.read(Credential.clientFile(installation)).token();
    try (TrackerConnection connection =
        new TrackerConnection(
            new HostAndPort(LOOPBACK.getHostAddress(), server.getPort()),
            new Credential("admin", token, null, trusted))) {
      return connection.cluster().getVersion();
    } finally {
      server.shutdownNow();
    }
  }

  private static int readFromWorker(TlsIdentity identity, String trusted) throws IOException {
    try (ServerSocket server =
            identity.serverContext().getServerSocketFactory().createServerSocket(0, 1, LOOPBACK);
        Socket plain = new Socket(LOOPBACK, server.getLocalPort());
        Socket accepted = server.accept()) {
      new Thread(() -> greet(accepted)).start();
      plain.setSoTimeout(60_000);
      return Tls.secureToWorker(Tls.clientContext(trusted), plain).getInputStream().read();
    }
  }

  private static void greet(Socket socket) {
    try {
      socket.getOutputStream().write(42);
    } catch (IOException e) {
      // The other side has refused the certificate, which the test sees there.
    }
  }
}
