package io.penstock.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Collection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** The certificates that a Datastore says to trust. */
public final class Certificates {
  /** A key store needs one, though certificates are no secret. */
  public static final String STORE_PASSWORD = "penstock";

  private Certificates() {}

  /** Returns a JKS file in a folder, for a driver that takes nothing else. */
  public static Path writeTrustStore(String pem, Path folder) throws IOException {
    Path file = folder.resolve("ca.jks");
    try (OutputStream out = Files.newOutputStream(file)) {
      trustStore(pem).store(out, STORE_PASSWORD.toCharArray());
      return file;
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  /**
   * Sockets that trust some certificates, or with none the JVM's own. Unless they {@code verify},
   * they trust any.
   */
  public static SSLSocketFactory sockets(@Nullable String pem, boolean verify) throws IOException {
    try {

      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          null, verify ? trustManagers(pem) : new TrustManager[] {new TrustingAny()}, null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  /** With no certificates, they trust the JVM's own. */
  public static TrustManager[] trustManagers(@Nullable String pem)
      throws IOException, GeneralSecurityException {
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(pem == null ? null : trustStore(pem));
    return factory.getTrustManagers();
  }

  public static KeyStore trustStore(String pem) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    for (Certificate certificate : parse(pem)) {
      store.setCertificateEntry("ca" + store.size(), certificate);
    }
    return store;
  }

  public static Collection<? extends Certificate> parse(String pem) throws IOException {
    try {
      Collection<? extends Certificate> all =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)));
      if (all.isEmpty()) {
        throw new CertificateException();
      }
      return all;
    } catch (CertificateException e) {
      throw new IOException(
          "tls.ca holds no PEM certificate; it should begin with -----BEGIN CERTIFICATE-----", e);
    }
  }

  private static final class TrustingAny implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
