package dev.drover.protocol.security;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * What a daemon proves itself with, as PEM text.
 *
 * @param keyPem an elliptic-curve private key in PKCS #8
 * @param authorityPem the certificate of the authority that signed {@code certificatePem}
 */
public record TlsIdentity(String certificatePem, String keyPem, String authorityPem) {
  public KeyManager[] keyManagers() {
    char[] noPassword = {};
    try {
      byte[] key = Base64.getMimeDecoder().decode(keyPem.replaceAll("-----[A-Z ]+-----", ""));
      KeyStore store = Tls.emptyStore();
      store.setKeyEntry(
          "daemon",
          KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(key)),
          noPassword,
          Tls.certificates(certificatePem + authorityPem));
      KeyManagerFactory factory =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      factory.init(store, noPassword);
      return factory.getKeyManagers();
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw Tls.unusable(e);
    }
  }

  /** For the shuffle server and the status page. Clients prove themselves by secret, not by TLS. */
  public SSLContext serverContext() {
    try {
      SSLContext context = SSLContext.getInstance("TLSv1.3");
      context.init(keyManagers(), Tls.trustManagers(authorityPem), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw Tls.unusable(e);
    }
  }

  @Override
  public String toString() {
    return "a certificate and its private key";
  }
}
