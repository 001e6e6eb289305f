/* Reads the console's input through libedit, and lets timers run between keys. */
#include "editor.h"

#include <dlfcn.h>
#include <histedit.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "support/memory.h"

enum { HISTORY_SIZE = 1000 };

/* libedit's callbacks carry no user data, and a signal handler carries none either. */
static struct {
    EditLine *(*init)(const char *, FILE *, FILE *, FILE *);
    void (*end)(EditLine *);
    int (*set)(EditLine *, int, ...);
    int (*set_wide)(EditLine *, int, ...);
    const char *(*gets)(EditLine *, int *);
    int (*insert)(EditLine *, const char *);
    History *(*history_init)(void);
    void (*history_end)(History *);
    int (*history)(History *, HistEvent *, int, ...);
    EditLine *line;
    History *past;
    GesSession *session;
    bool failed;
} editor;

static volatile sig_atomic_t cancelled;

static bool load_library(void)
{
    const struct {
        const char *name;
        void *slot;
    } functions[] = {{"el_init", &editor.init},
                     {"el_end", &editor.end},
                     {"el_set", &editor.set},
                     {"el_wset", &editor.set_wide},
                     {"el_gets", &editor.gets},
                     {"el_insertstr", &editor.insert},
                     {"history_init", &editor.history_init},
                     {"history_end", &editor.history_end},
                     {"history", &editor.history}};
    /* Debian numbers the library 2, and its makers number it 0. */
    void *library = dlopen("libedit.so.2", RTLD_NOW);
    if (!library)
        library = dlopen("libedit.so.0", RTLD_NOW);
    for (size_t i = 0; library && i < GES_COUNT_OF(functions); i++) {
        void *function = dlsym(library, functions[i].name);
        if (!function)
            return false;
        memcpy(functions[i].slot, &function, sizeof function);
    }
    return library != NULL;
}

static const char *prompt(EditLine *line)
{
    (void)line;
    return GES_PROMPT;
}

static unsigned char insert_line_feed(EditLine *line, int key)
{
    (void)key;
    return editor.insert(line, "\n") == 0 ? CC_REFRESH : CC_ERROR;
}

/* What a timer prints takes the place of the prompt, which is then drawn again. */
static void make_way(void *user, bool starting)
{
    (void)user;
    if (starting)
        (void)fputs("\r\033[K", stderr);
    else
        editor.set(editor.line, EL_REFRESH);
}

static int read_key(EditLine *line, wchar_t *key)
{
    (void)line;
    mbstate_t state = {0};
    for (;;) {
        editor.failed = !ges_session_await_input(editor.session, make_way, NULL);
        if (editor.failed || cancelled)
            return -1;
        char byte;
        ssize_t size = read(STDIN_FILENO, &byte, 1);
        if (size <= 0)
            return (int)size;
        size_t taken = mbrtowc(key, &byte, 1, &state);
        if (taken <= 1)
            return 1;
        if (taken == (size_t)-1)
            state = (mbstate_t){0};
    }
}

bool ges_editor_open(GesSession *session)
{
    if (!load_library())
        return false;
    /* Source is UTF-8, whatever the user's locale. */
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    editor.session = session;
    editor.past = editor.history_init();
    editor.line = editor.past ? editor.init("ges-run", stdin, stderr, stderr) : NULL;
    if (!editor.line) {
        ges_editor_close();
        return false;
    }
    HistEvent event;
    editor.history(editor.past, &event, H_SETSIZE, HISTORY_SIZE);
    editor.history(editor.past, &event, H_SETUNIQUE, 1);
    editor.set(editor.line, EL_EDITOR, "emacs");
    editor.set(editor.line, EL_HIST, editor.history, editor.past);
    editor.set(editor.line, EL_PROMPT, prompt);
    editor.set(editor.line, EL_GETCFN, read_key);
    /* The narrow form of this call copies its two texts, and never frees them. */
    editor.set_wide(editor.line, EL_ADDFN, L"ges-line-feed", L"Start another line",
                    insert_line_feed);
    editor.set(editor.line, EL_BIND, "^N", "ges-line-feed", NULL);
    return true;
}

void ges_editor_close(void)
{
    if (editor.line)
        editor.end(editor.line);
    if (editor.past)
        editor.history_end(editor.past);
    editor.line = NULL;
    editor.past = NULL;
}

static void cancel(int number)
{
    (void)number;
    cancelled = 1;
}

GesLineResult ges_editor_read(GesString *text)
{
    /* Ctrl+C drops the line that is being typed. At other times it ends the process. */
    struct sigaction action = {.sa_handler = cancel}, before;
    cancelled = 0;
    (void)sigaction(SIGINT, &action, &before);
    int count = 0;
    const char *typed = editor.gets(editor.line, &count);
    (void)sigaction(SIGINT, &before, NULL);
    if (editor.failed)
        return GES_LINE_FAILED;
    if (!typed || cancelled) {
        (void)fputc('\n', stderr);
        *text = (GesString){"", 0};
        return cancelled ? GES_LINE_READ : GES_LINE_END;
    }
    HistEvent event;
    if (typed[strspn(typed, " \t\n")] != '\0')
        editor.history(editor.past, &event, H_ENTER, typed);
    *text = (GesString){typed, (uint32_t)strlen(typed)};
    return GES_LINE_READ;
}
