#include <loopscope.h>
#include <wchar.h>

static void later(void *data) {
  wprintf(L"wide\n");
  putwchar(L'x');
  putwchar(L'\n');
}

int main(void) {
  ls_set_timeout(later, NULL, 0);
  ls_run();
}
