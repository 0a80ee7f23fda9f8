package io.penstock.files.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.files.store.Refused;
import io.penstock.files.store.RenamingStore;
import io.penstock.files.store.Store;
import io.penstock.files.store.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.commons.net.util.SSLContextUtils;
import org.jspecify.annotations.Nullable;

/**
 * HDFS through WebHDFS, under simple authentication. The NameNode sends reads and writes on to
 * DataNodes.
 */
public final class WebHdfsStore extends RenamingStore {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int CHUNK_BYTES = 64 << 10;

  private final String base;
  private final String root;
  private final String user;
  private final SSLSocketFactory sockets;

  /** The address is a URL without a path. */
  public WebHdfsStore(
      String address, String root, String user, @Nullable String trustedCertificates)
      throws IOException {
    this.base = address + "/webhdfs/v1/";
    this.root = root;
    this.user = user;
    this.sockets =
        SSLContextUtils.createSSLContext("TLS", null, Stores.trustManagers(trustedCertificates))
            .getSocketFactory();
  }

  @Override
  public List<Entry> list(String folder, String prefix) throws IOException {
    List<Entry> entries = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    try {
      for (boolean more = true; more; ) {
        String after =
            entries.isEmpty()
                ? ""
                : "&startafter=" + encode(entries.get(entries.size() - 1).name());
        JsonNode page = ask("GET", folder, "LISTSTATUS_BATCH" + after).required("DirectoryListing");
        page.at("/partialListing/FileStatuses/FileStatus")
            .forEach(
                status ->
                    entries.add(
                        new Entry(
                            status.get("pathSuffix").asText(), !isFile(status), stat(status))));
        more = page.required("remainingEntries").asInt() > 0;
        if (more && !seen.add(entries.get(entries.size() - 1).name())) {
          throw new Refused(
              "the server gives the same page of "
                  + folder
                  + " again; name the NameNode itself, not a proxy");
        }
      }
    } catch (NoSuchFileException e) {
      return List.of();
    }
    // A file lists itself, with no name.
    return entries.stream().filter(entry -> !entry.name().isEmpty()).toList();
  }

  @Override
  public Optional<Stat> stat(String path) throws IOException {
    try {
      return Optional.of(ask("GET", path, "GETFILESTATUS").required("FileStatus"))
          .filter(WebHdfsStore::isFile)
          .map(WebHdfsStore::stat);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public InputStream read(String path, long offset) throws IOException {
    return answer(open("GET", dataNode("GET", path, "OPEN&offset=" + offset)));
  }

  @Override
  public void delete(String path) throws IOException {
    // The answer is also false for a file that is not there.
    if (isRefusal(ask("DELETE", path, "DELETE")) && stat(path).isPresent()) {
      throw refusal("deleting " + path);
    }
  }

  @Override
  protected OutputStream create(String path) throws IOException {
    HttpURLConnection upload = open("PUT", dataNode("PUT", path, "CREATE"));
    upload.setDoOutput(true);
    upload.setChunkedStreamingMode(CHUNK_BYTES);
    upload.setRequestProperty("Content-Type", "application/octet-stream");
    return new ProxyOutputStream(upload.getOutputStream()) {
      @Override
      public void close() throws IOException {
        super.close();
        answer(upload).close();
      }
    };
  }

  @Override
  protected void rename(String from, String to) throws IOException {
    if (isRefusal(
        ask(
            "PUT",
            from,
            "RENAME&renameoptions=OVERWRITE&destination=" + encode("/" + Store.join(root, to))))) {
      throw refusal("renaming to " + to);
    }
  }

  @Override
  protected void makeFolder(String path) throws IOException {
    if (isRefusal(ask("PUT", path, "MKDIRS"))) {
      throw refusal("making the folder " + path);
    }
  }

  /** HttpFS says no with a status of success. */
  private static boolean isRefusal(JsonNode answer) {
    return !answer.path("boolean").asBoolean(true);
  }

  private static IOException refusal(String doing) {
    return new IOException(doing + " is refused, and the server does not say why; its log may");
  }

  private String dataNode(String method, String path, String operation) throws IOException {
    return ask(method, path, operation + "&noredirect=true").required("Location").asText();
  }

  private JsonNode ask(String method, String path, String operation) throws IOException {
    try (InputStream body =
        answer(
            open(
                method,
                base
                    + encode(Store.join(root, path)).replace("%2F", "/")
                    + "?user.name="
                    + encode(user)
                    + "&op="
                    + operation))) {
      return JSON.readTree(body);
    }
  }

  private HttpURLConnection open(String method, String url) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection) URI.create(URI.create(url).toASCIIString()).toURL().openConnection();
    if (request instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(sockets);
    }
    request.setRequestMethod(method);
    request.setInstanceFollowRedirects(false);
    request.setConnectTimeout(Stores.CONNECT_TIMEOUT_MILLIS);
    request.setReadTimeout(Stores.TIMEOUT_MILLIS);
    return request;
  }

  private static InputStream answer(HttpURLConnection request) throws IOException {
    int status = request.getResponseCode();
    if (status / 100 == 2) {
      return request.getInputStream();
    }
    if (!String.valueOf(request.getContentType()).contains("json")
        && status < HttpURLConnection.HTTP_INTERNAL_ERROR) {
      throw new Refused(
          "the server answers with status "
              + status
              + "; name the NameNode's WebHDFS port in hdfs.webPort, and use a cluster without"
              + " Kerberos");
    }
    try (InputStream body =
        requireNonNullElse(request.getErrorStream(), InputStream.nullInputStream())) {
      JsonNode error = JSON.readTree(body).path("RemoteException");
      String words =
          error.path("message").asText("status " + status).lines().findFirst().orElse("");
      throw switch (error.path("exception").asText()) {
        case "FileNotFoundException" -> new NoSuchFileException(words);
        case "AccessControlException", "SecurityException" -> new AccessDeniedException(words);
        default -> new IOException(words);
      };
    }
  }

  private static boolean isFile(JsonNode status) {
    return status.required("type").asText().equals("FILE");
  }

  private static Stat stat(JsonNode status) {
    return Stat.of(
        status.required("length").asLong(),
        Instant.ofEpochMilli(status.required("modificationTime").asLong()));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
