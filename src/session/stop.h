/* Stops loopscope as the shell expects of a job. */
#ifndef SESSION_STOP_H
#define SESSION_STOP_H

/* By this signal, whatever handler it has. Returns when it is continued. */
void stop_self(int signal);

#endif
