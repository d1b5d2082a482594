#include "cli/analysis/python/outline.h"

#include "cli/analysis/source_text.h"

#include <ctype.h>
#include <inttypes.h>

/* Python allows 100 levels of indentation, and 200 of brackets. */
enum { MAX_NESTING = 100, MAX_BRACKETS = 200, MAX_NAME = 200, MAX_WORDS = 1000 };

typedef LIST(char) words;

/* A `def` or `class` statement whose body is being read. */
struct block {
    size_t indentation, first_line;
    const char *scope;
    size_t statements; /* not counting a docstring */
    bool is_in_header, returns;
    bool is_decorated; /* by something that may keep the result, as functools.cache does */
};

struct reader {
    struct pool *pool;
    const char *at;
    const char *quote;          /* what closes the string that `at` is in, or NULL */
    size_t brackets;            /* that are open */
    bool is_call[MAX_BRACKETS]; /* for each of those */
    bool is_continued;          /* the last line ended with a backslash */
    bool is_after_decorator;
    struct block blocks[MAX_NESTING];
    size_t depth;
    words calls, names; /* of the present statement */
    uint64_t calls_closed;
    struct map counts; /* of the statements so far, by scope and calls */
    outline lines;
};

static size_t name_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] & 0x80)
        length++;
    return length;
}

static const char *scope_of(const struct reader *reader) {
    return reader->depth ? reader->blocks[reader->depth - 1].scope : "";
}

/* Moves past the word and the blanks after it, if it is at `*text`. */
static bool take_word(const char **text, const char *word) {
    size_t length = strlen(word);
    if (name_length(*text) != length || strncmp(*text, word, length) != 0)
        return false;
    *text += length + strspn(*text + length, " \t");
    return true;
}

static void close_blocks(struct reader *reader, size_t indentation) {
    while (reader->depth && reader->blocks[reader->depth - 1].indentation >= indentation) {
        const struct block *block = &reader->blocks[--reader->depth];
        if (block->statements == 1 && block->returns && !block->is_decorated)
            for (size_t i = block->first_line; i < reader->lines.count; i++)
                reader->lines.items[i].only_returns = true;
    }
}

/* Counts the statement at `text`, if there is one, in the innermost block. */
static void count_statement(struct reader *reader, const char *text) {
    text += strspn(text, " \t");
    if (!reader->depth || strchr("#\r\n'\"", text[*text == 'r' && name_length(text) == 1]))
        return;
    struct block *block = &reader->blocks[reader->depth - 1];
    block->statements++;
    block->returns = take_word(&text, "return");
}

static void open_block(struct reader *reader, size_t indentation, const char *name) {
    size_t length = name_length(name);
    const char *scope =
        pool_format(reader->pool, "%s%s%.*s", scope_of(reader), reader->depth ? "." : "",
                    length < MAX_NAME ? (int)length : MAX_NAME, name);
    reader->blocks[reader->depth++] =
        (struct block){indentation, reader->lines.count, scope, .is_in_header = true,
                       .is_decorated = reader->is_after_decorator};
}

static void begin_statement(struct reader *reader) {
    size_t indentation = strspn(reader->at, " \t\f");
    const char *text = reader->at + indentation;
    if (strchr("#\r\n", *text))
        return;
    close_blocks(reader, indentation);
    count_statement(reader, text);
    if (*text == '@') {
        text++;
        reader->is_after_decorator |= !take_word(&text, "staticmethod") &&
                                      !take_word(&text, "classmethod") &&
                                      !take_word(&text, "property");
        return;
    }
    take_word(&text, "async");
    if ((take_word(&text, "def") || take_word(&text, "class")) && reader->depth < MAX_NESTING)
        open_block(reader, indentation, text);
    reader->is_after_decorator = false;
}

/* A statement can also follow a semicolon, or the colon that ends a block's header. */
static void read_punctuation(struct reader *reader) {
    char mark = *reader->at++;
    reader->brackets += strchr("([{", mark) != NULL;
    if (reader->brackets && strchr(")]}", mark) && --reader->brackets < MAX_BRACKETS) {
        reader->calls_closed += reader->is_call[reader->brackets];
        reader->is_call[reader->brackets] = false;
    }
    struct block *block = reader->depth ? &reader->blocks[reader->depth - 1] : NULL;
    if (block && !reader->brackets && (mark == ';' || (mark == ':' && block->is_in_header))) {
        block->is_in_header = false;
        count_statement(reader, reader->at);
    }
}

static void add_word(words *list, const char *word, size_t length) {
    if (list->count + length > MAX_WORDS)
        return;
    if (list->count)
        list_append(list, ' ');
    for (size_t i = 0; i < length; i++)
        list_append(list, word[i]);
}

static void read_name(struct reader *reader, size_t length) {
    bool is_defined =
        reader->depth && reader->blocks[reader->depth - 1].is_in_header && !reader->brackets;
    bool is_called = reader->at[length] == '(';
    if (!isdigit((unsigned char)*reader->at) && !is_defined) {
        add_word(is_called ? &reader->calls : &reader->names, reader->at, length);
        if (reader->brackets < MAX_BRACKETS)
            reader->is_call[reader->brackets] = is_called;
    }
    reader->at += length;
}

/* Moves past the first of these that is at the reader's place, and returns it; or else NULL. */
static const char *take_one_of(struct reader *reader, const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strncmp(reader->at, texts[i], strlen(texts[i])) == 0) {
            reader->at += strlen(texts[i]);
            return texts[i];
        }
    }
    return NULL;
}

static void read_token(struct reader *reader) {
    static const char *const quotes[] = {"\"\"\"", "'''", "\"", "'"};
    char next = *reader->at;
    if (next == '\\') {
        reader->is_continued = strchr("\r\n", *++reader->at) != NULL;
        reader->at += !reader->is_continued;
    } else if (reader->quote) {
        if (take_one_of(reader, &reader->quote, 1))
            reader->quote = NULL;
        else
            reader->at++;
    } else if (next == '#') {
        reader->at = strchrnul(reader->at, '\n');
    } else if (name_length(reader->at)) {
        read_name(reader, name_length(reader->at));
    } else if (!(reader->quote = take_one_of(reader, quotes, COUNT_OF(quotes)))) {
        read_punctuation(reader);
    }
}

static void read_line(struct reader *reader) {
    struct outline_line line = {.scope = scope_of(reader), .after_calls = reader->calls_closed};
    list_append(&reader->lines, line);
    reader->is_continued = false;
    while (*reader->at && *reader->at != '\n')
        read_token(reader);
    reader->at += *reader->at == '\n';
    /* Only a string in triple quotes goes on past the end of its line. */
    if (reader->quote && !reader->quote[1] && !reader->is_continued)
        reader->quote = NULL;
}

static void read_statement(struct reader *reader) {
    begin_statement(reader);
    reader->calls.count = reader->names.count = reader->calls_closed = 0;
    size_t first = reader->lines.count;
    do
        read_line(reader);
    while (*reader->at && (reader->quote || reader->brackets || reader->is_continued));

    words *text = reader->calls.count ? &reader->calls : &reader->names;
    list_append(text, '\0');
    const char *calls = pool_text(reader->pool, text->items);
    const char *const key[] = {scope_of(reader), calls};
    uint64_t earlier = (*map_slot(&reader->counts, key, sizeof key))++;
    for (size_t i = first; i < reader->lines.count; i++) {
        reader->lines.items[i].calls = calls;
        reader->lines.items[i].earlier = earlier;
    }
}

outline outline_of(struct pool *pool, const char *source) {
    static const char *const byte_order_mark = "\xef\xbb\xbf";
    struct reader reader = {.pool = pool, .at = source};
    take_one_of(&reader, &byte_order_mark, 1);
    while (*reader.at)
        read_statement(&reader);
    close_blocks(&reader, 0);
    map_free(&reader.counts);
    list_free(&reader.calls);
    list_free(&reader.names);
    return reader.lines;
}

const char *outline_key(struct pool *pool, const struct outline_line *line) {
    const char *key =
        pool_format(pool, "%s: %s #%" PRIu64, line->scope, line->calls, line->earlier);
    return line->after_calls ? pool_format(pool, "%s.%" PRIu64, key, line->after_calls) : key;
}

const struct outline_line *outlines_line(struct outlines *outlines, struct pool *pool,
                                         const char *file, uint64_t line) {
    uint64_t *number = map_text_slot(&outlines->numbers, file);
    if (!*number) {
        time_t modified;
        char *source = file[0] == '/' ? source_text_read(file, &modified) : NULL;
        list_append(&outlines->files, outline_of(pool, or_empty(source)));
        *number = outlines->files.count;
        free(source);
    }
    const outline *lines = &outlines->files.items[*number - 1];
    return line - 1 < lines->count ? &lines->items[line - 1] : NULL;
}

void outlines_free(struct outlines *outlines) {
    list_each (lines, &outlines->files)
        list_free(lines);
    list_free(&outlines->files);
    map_free(&outlines->numbers);
}
