package dev.drover.admin.credentials;

import dev.drover.protocol.UserException;
import dev.drover.protocol.security.PrivateFiles;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;

/** Certificates and private keys in the text form that OpenSSL writes. */
final class Pem {
  private Pem() {}

  static String format(X509Certificate certificate) {
    return write(certificate);
  }

  static String format(PrivateKey key) {
    return write(new PemObject("PRIVATE KEY", key.getEncoded()));
  }

  static X509Certificate readCertificate(Path file) {
    try {
      for (Object block : blocks(file)) {
        if (block instanceof X509CertificateHolder holder) {
          return new JcaX509CertificateConverter().getCertificate(holder);
        }
      }
    } catch (IOException | CertificateException | DecoderException e) {
      throw damaged(file, e);
    }
    throw new UserException(file + " holds no certificate. It must be in PEM form.");
  }

  static PrivateKey readKey(Path file) {
    JcaPEMKeyConverter converter =
        new JcaPEMKeyConverter().setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC");
    try {
      for (Object block : blocks(file)) {
        Object key = block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block;
        if (key instanceof PrivateKeyInfo info) {
          return converter.getPrivateKey(info);
        }
      }
    } catch (IOException | DecoderException e) {
      throw damaged(file, e);
    }
    throw new UserException(file + " holds no private key. It must be in PEM form, unencrypted.");
  }

  private static List<Object> blocks(Path file) throws IOException {
    List<Object> blocks = new ArrayList<>();
    try (PEMParser parser = new PEMParser(new StringReader(PrivateFiles.read(file)))) {
      for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
        blocks.add(block);
      }
    }
    return blocks;
  }

  private static String write(Object block) {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      writer.writeObject(block);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static UserException damaged(Path file, Exception cause) {
    return new UserException(file + " is damaged (" + cause.getMessage() + "). Restore it.", cause);
  }
}
