package dev.drover.protocol.security;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.drover.protocol.UserException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/**
 * The dialling side of TLS, on plain JDK classes. A certificate names its holder's role, and is
 * checked against that name, not the address dialled: so it holds on any interface, and a worker
 * cannot pose as the JobTracker.
 */
public final class Tls {
  public static final String JOBTRACKER_NAME = "jobtracker.drover.internal";
  public static final String WORKER_NAME = "worker.drover.internal";

  private Tls() {}

  /** Trusts this authority and no other. Keep it: it holds the sessions that can be resumed. */
  public static SSLContext clientContext(String authorityPem) {
    try {
      SSLContext context = SSLContext.getInstance("TLSv1.3");
      context.init(null, trustManagers(authorityPem), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw unusable(e);
    }
  }

  /** Shakes hands, within the socket's timeout. Closing the result closes the socket. */
  public static SSLSocket secureToWorker(SSLContext context, Socket connected) throws IOException {
    SSLSocket socket =
        (SSLSocket)
            context
                .getSocketFactory()
                .createSocket(connected, WORKER_NAME, connected.getPort(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  public static TrustManager[] trustManagers(String authorityPem) {
    try {
      KeyStore store = emptyStore();
      for (Certificate certificate : certificates(authorityPem)) {
        store.setCertificateEntry("authority" + store.size(), certificate);
      }
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init(store);
      return factory.getTrustManagers();
    } catch (GeneralSecurityException | IOException e) {
      throw unusable(e);
    }
  }

  static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    // The store never leaves memory, so PKCS12's slow key derivation would protect nothing.
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }

  static Certificate[] certificates(String pem) throws CertificateException {
    return CertificateFactory.getInstance("X.509")
        .generateCertificates(new ByteArrayInputStream(pem.getBytes(US_ASCII)))
        .toArray(new Certificate[0]);
  }

  static UserException unusable(Exception cause) {
    return new UserException(
        "A certificate or key is damaged ("
            + cause.getMessage()
            + "). Get a new credential from 'drover credentials issue'.",
        cause);
  }
}
