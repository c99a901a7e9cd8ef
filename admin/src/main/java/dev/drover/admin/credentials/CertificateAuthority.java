package dev.drover.admin.credentials;

import dev.drover.protocol.UserException;
import dev.drover.protocol.security.PrivateFiles;
import dev.drover.protocol.security.Secrets;
import dev.drover.protocol.security.Tls;
import dev.drover.protocol.security.TlsIdentity;
import dev.drover.protocol.settings.ClusterSettings;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.Settings;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** Signs the certificates of a cluster's daemons. They last as long as the authority's own. */
public final class CertificateAuthority {
  private static final Duration LIFETIME = Duration.ofDays(20 * 365);
  private static final Duration CLOCK_SKEW = Duration.ofDays(1);

  private final X509Certificate certificate;
  private final PrivateKey key;

  private CertificateAuthority(X509Certificate certificate, PrivateKey key) {
    this.certificate = certificate;
    this.key = key;
  }

  /** The operator's own authority if the settings name one, else the cluster's, made if missing. */
  public static CertificateAuthority open(Installation installation, Settings settings) {
    String ownCertificate = settings.get(ClusterSettings.AUTHORITY_CERTIFICATE);
    String ownKey = settings.get(ClusterSettings.AUTHORITY_KEY);
    if (ownCertificate.isEmpty() != ownKey.isEmpty()) {
      throw new UserException(
          "Set both %s and %s in drover-site.xml, or neither."
              .formatted(
                  ClusterSettings.AUTHORITY_CERTIFICATE.key(),
                  ClusterSettings.AUTHORITY_KEY.key()));
    }
    if (!ownKey.isEmpty()) {
      return read(installation.conf().resolve(ownCertificate), installation.conf().resolve(ownKey));
    }
    Path certificateFile = installation.credentials().resolve("authority.pem");
    Path keyFile = installation.credentials().resolve("authority.key");
    if (Files.exists(certificateFile)) {
      return read(certificateFile, keyFile);
    }
    CertificateAuthority authority = create();
    PrivateFiles.write(keyFile, Pem.format(authority.key));
    PrivateFiles.write(certificateFile, authority.certificatePem());
    return authority;
  }

  public String certificatePem() {
    return Pem.format(certificate);
  }

  /** The certificate also names the machine, for browsers that open the status page. */
  public TlsIdentity certifyJobTracker(Collection<String> hostNamesAndAddresses) {
    return certify(
        Stream.concat(Stream.of(Tls.JOBTRACKER_NAME), hostNamesAndAddresses.stream()).toList());
  }

  public TlsIdentity certifyWorker() {
    return certify(List.of(Tls.WORKER_NAME));
  }

  private static CertificateAuthority read(Path certificateFile, Path keyFile) {
    X509Certificate certificate = Pem.readCertificate(certificateFile);
    if (certificate.getBasicConstraints() < 0) {
      throw new UserException(
          certificateFile + " may not sign certificates. Use an authority's, with CA:TRUE.");
    }
    if (certificate.getNotAfter().toInstant().isBefore(Instant.now())) {
      throw new UserException(
          certificateFile + " has expired. Replace it, and issue all credentials again.");
    }
    return new CertificateAuthority(certificate, Pem.readKey(keyFile));
  }

  private static CertificateAuthority create() {
    try {
      KeyPair keys = newKeys();
      X500Principal name =
          new X500Principal("CN=Drover cluster " + Secrets.newToken().substring(0, 8));
      X509v3CertificateBuilder draft =
          draft(name, name, keys, Instant.now().plus(LIFETIME))
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign))
              .addExtension(
                  Extension.subjectKeyIdentifier,
                  false,
                  new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
      return new CertificateAuthority(sign(draft, keys.getPrivate()), keys.getPrivate());
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new IllegalStateException("Cannot make a certificate authority", e);
    }
  }

  private TlsIdentity certify(List<String> names) {
    GeneralName[] alternativeNames =
        names.stream()
            .distinct()
            .map(
                name ->
                    new GeneralName(
                        IPAddress.isValid(name) ? GeneralName.iPAddress : GeneralName.dNSName,
                        name))
            .toArray(GeneralName[]::new);
    try {
      KeyPair keys = newKeys();
      X509v3CertificateBuilder draft =
          draft(
                  certificate.getSubjectX500Principal(),
                  new X500Principal("CN=" + names.get(0)),
                  keys,
                  certificate.getNotAfter().toInstant())
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
              .addExtension(
                  Extension.authorityKeyIdentifier,
                  false,
                  new JcaX509ExtensionUtils().createAuthorityKeyIdentifier(certificate))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
              .addExtension(
                  Extension.extendedKeyUsage,
                  false,
                  new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
              .addExtension(
                  Extension.subjectAlternativeName, false, new GeneralNames(alternativeNames));
      X509Certificate signed = sign(draft, key);
      signed.verify(certificate.getPublicKey());
      return new TlsIdentity(Pem.format(signed), Pem.format(keys.getPrivate()), certificatePem());
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new UserException(
          "The authority's key cannot sign for its certificate (%s). Check that %s and %s name a matching RSA or EC pair."
              .formatted(
                  e.getMessage(),
                  ClusterSettings.AUTHORITY_CERTIFICATE.key(),
                  ClusterSettings.AUTHORITY_KEY.key()),
          e);
    }
  }

  private static X509v3CertificateBuilder draft(
      X500Principal issuer, X500Principal subject, KeyPair keys, Instant expiry) {
    return new JcaX509v3CertificateBuilder(
        issuer,
        new BigInteger(1, Arrays.copyOf(Secrets.newSecret(), 16)),
        Date.from(Instant.now().minus(CLOCK_SKEW)),
        Date.from(expiry),
        subject,
        keys.getPublic());
  }

  private static X509Certificate sign(X509v3CertificateBuilder draft, PrivateKey key)
      throws GeneralSecurityException, OperatorCreationException {
    String algorithm = key.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA";
    return new JcaX509CertificateConverter()
        .getCertificate(draft.build(new JcaContentSignerBuilder(algorithm).build(key)));
  }

  private static KeyPair newKeys() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return generator.generateKeyPair();
  }
}
