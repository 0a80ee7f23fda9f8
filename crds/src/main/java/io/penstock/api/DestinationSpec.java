package io.penstock.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.penstock.job.Mode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
    value = "!has(self.overwriteWhere) || (has(self.mode) && self.mode in ['Overwrite', 'Mirror'])",
    message = "overwriteWhere needs mode Overwrite or Mirror")
public record DestinationSpec(
    @Required @Size(min = 1) @JsonPropertyDescription("A Datastore in the same namespace.")
        @Nullable String datastore,
    @Size(min = 1) @JsonPropertyDescription("The table; the source's name if unset.")
        @Nullable String table,
    @JsonPropertyDescription(
            "A folder of a volume, S3, FTP, SFTP or HDFS Datastore, in place of a table.")
        @Nullable FilesSpec files,
    @JsonPropertyDescription("The table's schema; the login's default if unset.")
        @Nullable String schema,
    @JsonPropertyDescription(
            "What happens to a row whose key is already there. Insert, the default unless the"
                + " source is incremental: it is dirty. Ignore: it is skipped. Upsert: the copied"
                + " columns are updated. Replace: the other columns also go back to their defaults."
                + " Overwrite swaps the table's rows for the new ones in one transaction at the"
                + " end. Mirror updates, and also deletes the rows that the source lacks.")
        @Nullable Mode mode,
    @Size(max = 32)
        @JsonPropertyDescription(
            "The conflict key of Ignore, Upsert, Replace and Mirror: the columns of a unique index."
                + " The primary key if unset.")
        @Nullable List<String> keys,
    @Size(min = 1, max = SyncJobSpec.MOST_COLUMNS)
        @JsonPropertyDescription(
            "Pairs columns by position instead of by name: the source's first goes into the first"
                + " named here, and so on. [\"*\"] is all of the table's, in its order.")
        @Nullable List<String> columnOrder,
    @JsonPropertyDescription(
            "A SQL condition that selects the rows that Overwrite or Mirror replaces; all rows if"
                + " unset.")
        @Nullable String overwriteWhere,
    @Default("false")
        @JsonPropertyDescription("Lets Overwrite or Mirror go ahead when the source has no rows.")
        @Nullable Boolean allowEmpty,
    @Default("false")
        @JsonPropertyDescription(
            "Creates each table that does not exist, with its source's keys, indexes, defaults and"
                + " constraints.")
        @Nullable Boolean createTable,
    @JsonPropertyDescription("How createTable and addNewColumns name things and choose types.")
        @Nullable Create create,
    @JsonPropertyDescription(
            "Adds a source column that the table lacks. An incremental job then reads all rows"
                + " again, so that old ones get their values.")
        @Nullable Boolean addNewColumns,
    @Default("false")
        @JsonPropertyDescription(
            "Leaves out source columns that the table lacks, instead of failing.")
        @Nullable Boolean ignoreNewColumns,
    @JsonPropertyDescription(
            "What the table's triggers may do. Unset, they fire, and one that changes a copied"
                + " value fails the run. Fire: they may change values. Skip: they do not fire,"
                + " which needs PostgreSQL and the table's owner.")
        @Nullable Triggers triggers,
    @JsonPropertyDescription(
            "Enforce, if unset: each table loads after its parents. Defer: tables whose foreign"
                + " keys form a cycle load unchecked into staging tables, and are checked together"
                + " at the end of their load.")
        @Nullable ForeignKeys foreignKeys,
    @JsonPropertyDescription(
            "Keep, if unset. Defer: an empty table's plain indexes are dropped for the load, and"
                + " built after it, also if it fails.")
        @Nullable Indexes indexes,
    @Size(max = MOST_STATEMENTS)
        @JsonPropertyDescription(
            "Statements to run on the destination before the copy, once a run.")
        @Nullable List<String> preSql,
    @Size(max = MOST_STATEMENTS)
        @JsonPropertyDescription("Statements to run on the destination after the copy, once a run.")
        @Nullable List<String> postSql,
    @Min(1)
        @Max(ChannelSpec.LONGEST_TIMEOUT_MINUTES)
        @JsonPropertyDescription(
            "The time limit of each preSql and postSql statement. It wins over the channel's.")
        @Nullable Integer sqlTimeoutMinutes) {
  public static final int MOST_STATEMENTS = 1000;

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Create(
      @JsonPropertyDescription(
              "Keep, if unset: names stay as they are. Lower: they are put in lower case.")
          @Nullable Names names,
      @JsonPropertyDescription(
              "Source types, such as tinyint(1), and the type to make of each. A type without its"
                  + " size stands for all sizes.")
          @Nullable Map<String, String> types) {}

  public enum Names {
    Keep,
    Lower
  }

  public enum Triggers {
    Fire,
    Skip
  }

  public enum ForeignKeys {
    Enforce,
    Defer
  }

  public enum Indexes {
    Keep,
    Defer
  }
}
