/* Where loopscope's own files are, once installed or in the build tree. */
#ifndef RUNTIME_INSTALLATION_H
#define RUNTIME_INSTALLATION_H

/* A probe, or an executable demo. */
char *installation_built_file(const char *name);

/* A file that is installed as it stands in this folder of the source tree. */
char *installation_data_file(const char *folder, const char *name);

char *installation_engine_headers(void);
char *installation_engine_library(void);

#endif
