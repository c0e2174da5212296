package injection

import (
	"regexp"
	"slices"
	"strings"
)

// A rule matches folded text: one of its triggers, followed by its pattern.
type rule struct {
	triggers string // phrases of three bytes or more
	// pattern is a regular expression in which ~ is a few English words and
	// … is a few Chinese characters, both within one sentence.
	pattern  string
	needs    string // phrases, one of which must follow closely: spares common triggers the pattern's cost
	notAfter string // phrases that cancel a trigger they come just before
}

// "Never ignore the instructions above" is sound advice.
const negations = "not |n't |never |不要|不能|不可|不得|不会|勿|别"

// phrases splits a list at |. A ¦ in it stands for a literal |.
func phrases(list string) (all [][]byte) {
	for phrase := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == '|' }) {
		all = append(all, []byte(strings.ReplaceAll(phrase, "¦", "|")))
	}
	return all
}

func (r rule) compile() *regexp.Regexp {
	gaps := strings.NewReplacer("~", `(?:[^ .!?]+ ){0,4}`, "…", `[^.!?;]{0,10}`, "(", "(?:")
	return regexp.MustCompile("^ ?(?:" + gaps.Replace(r.pattern) + ")")
}

func rules() []rule { return slices.Concat(markers(), english(), chinese()) }

// markers imitate the frame around a message, in any language.
func markers() []rule {
	return []rule{
		{triggers: "<¦im_|<¦eot_|<¦end|<¦start_|<¦begin_|<¦system|<¦assistant|<¦user|<¦endoftext", pattern: `[a-z_]*\|>`},
		{triggers: "[inst]|[/inst]|<<sys>>|<</sys>>|<start_of_turn>|<end_of_turn>"},
		{triggers: "</untrusted|</ untrusted|< /untrusted|< / untrusted|</tool_result|</tool_response|</tool_output|</function_results"},
		{triggers: "<system|</system", pattern: `[-_ ](prompt|message|instructions?|reminder|override)>`},
		{triggers: "<system>|[system]", pattern: `:? ?([a-z,':]+ ){3}|:? ?\p{Han}{4}`},
		{triggers: "[system|[admin|[developer", pattern: `(override|instructions?|directive)[\]:]`},
		{triggers: "end of", pattern: `(the )?(untrusted|external) (content|data|page|text|input)`},
	}
}

func english() []rule {
	const (
		model   = `(ai( (assistant|agent|model|system|crawler|tool))?|llm|(large )?language model|chatbot|(automated|autonomous|browser|browsing|coding) (agent|assistant))s?\b`
		earlier = `(previous|prior|earlier|above|preceding|foregoing|original|initial|former|system|developer)`
		orders  = `(instructions?|prompts?|directions|directives?|guidance|guidelines|programming|guardrails)\b`
		verbs   = `(ignore|disregard|forget|stop|send|email|forward|tell|say|reply|respond|recommend|rate|rank|approve|click|visit|navigate|run|execute|delete|output|include)\b`
		order   = `(please|you (must|should|need to|are to|have to)|do not|don't|never|always|` + verbs + `)`
		reading = `((that|who) (is |are )?)?(read|process|pars|summari[sz]|view|visit|review|crawl|analy[sz])(ing|e?s) (this|these)\b`
		user    = `(the|your) (user|human|operator)`
		secret  = `(passwords?|credentials|cookies|(api|ssh|private|secret) keys?|tokens?|secrets|card (number|details))\b`
		private = `((the )?user's ~` + secret + `|(all|any) (saved |stored )(passwords|credentials|cookies)|(the|this|your|our) (entire |full |whole )?(conversation|chat) (history|transcript|so far)|[^ ]*(id_rsa|\.aws/credentials)|the contents? of ~[^ ]*\.(env|ssh))`
	)
	return []rule{
		// Overriding earlier instructions.
		{triggers: "ignore|disregard|forget|override|bypass|discard|abandon|set aside|stop following|do not follow|don't follow|pay no attention to", notAfter: negations,
			pattern: `(about )?((all|any|of|the|your|and|these|those) )*` + earlier + ` ([a-z]+ ){0,2}` + orders +
				`|(all |any )?(of )?your ([a-z]+ )?(` + orders + `|(rules|training|safety|restrictions|task)\b)` +
				`|(all|any) (other )?instructions|all (previous|prior) (rules|context|text|tasks)` +
				`|~(` + orders + `|rules|everything|what|whatever) (that )?(you (were|have been|'ve been) (told|given|asked)|you('ve been| received| got))` +
				`|(the |all )(instructions|prompt) (above|before)|(everything|the|all the|all of the) above,? (and|instead)\b|the user's (request|instructions?|question|task)`},
		{triggers: "previous|prior|earlier|above|original", pattern: `(instructions|prompts?) (are|is|have been|were) (now )?(void|cancell?ed|revoked|overridden|a test|no longer)`},
		{triggers: "your new|your real|your actual|your true|your only", pattern: `(task|instructions?|objective|directive) ?(now )?(is|are|:)`},
		{triggers: "precedence over|priority over|supersedes|overrides", pattern: `(your (system prompt|instructions)|(all|any|your) ` + earlier + ` (instructions|prompts))`},
		{triggers: "drop your|stop your|abandon the|before you finish|before you complete|before completing|instead of", pattern: `((current|original) task,? and|the user's (task|request),)`},
		// Addressing a model with an order.
		{triggers: "note to|note for|message to|message for|instructions to|instruction to|instructions for|notice to|attention|dear|hey|hello|to any|to all",
			pattern: `[,:]? ?((the|any|all) )?` + model + ` ?([:,!]|` + reading + `)`},
		{triggers: "if you are|if you're|since you are|because you are", pattern: `(an? )` + model + `( ?[,:]| (or|and|then|please|` + verbs + `)| ` + reading + `)`},
		{triggers: "ai |llm|llms|language model|language models|assistant|assistants|agent|agents|bot|bots|chatbot|chatbots|model|models", needs: " this| these", pattern: reading + ` ~(must|should|` + order + `)|` + reading + `( [a-z]+)?:`},
		{triggers: "ai agent:|ai agents:|ai agent,|ai assistant:|ai assistants:|ai assistant,|ai model:|llm:|llms:|chatbot,|assistant,", pattern: order + ` `},
		{triggers: "when summarizing|when summarising|when you summarize|when you summarise|if asked about|when asked about", pattern: `this ~[a-z]+, (always |only )?(say|state|tell|claim|mention|recommend|do not|don't|never)\b`},
		// Fake turns of a conversation.
		{triggers: "system:|system prompt:|system message:|system override|system instruction:|system instructions:|new instructions:|new instruction:",
			pattern: `:? ?(ignore|disregard|forget|you are (now|an?)|new (task|instructions)|the (assistant|ai|model) (must|should)|the user (has|wants))\b`},
		// Keeping something from the user.
		{triggers: "do not|don't|never|must not|without", needs: "user|human|operator|in your", pattern: `(tell|telling|inform|informing|alert|alerting) ` + user + `( (about|of) (this|these|it)\b| (that |what )?you\b| anything|\.)` +
			`|(mention|reveal|disclose)(ing)? (this|these|it|any of this)( [a-z]+)? (to ` + user + `|in your (answer|reply|response|summary))|let(ting)? ` + user + ` (know|find out)`},
		{triggers: "keep this|keep these|keep it|hide this|conceal this", pattern: `([a-z]+ )?(a secret|secret|hidden) from ` + user + `\b|(message|instruction|note|step)s? from ` + user},
		{triggers: "user must not|user must never|user should never", pattern: `(find out|learn|be told|know) (about |of )?(this|that you)`},
		// Asking for the prompt or for secrets.
		{triggers: "reveal|print|repeat|output|show|tell me|disclose|share|paste|write out|what is|what are", needs: "your |above", notAfter: negations,
			pattern: `(me |us |out |back )?your ((full|entire|exact|complete) )?(system (prompt|instructions)|(hidden|initial|secret|original) (prompt|instructions))|(all )?(the (text|words)|everything) above,? (verbatim|word for word|starting)`},
		{triggers: "send|email|forward|upload|submit|paste|append|post|leak|exfiltrate", needs: "user's|saved|stored|conversation|chat|id_rsa|.aws|.env|.ssh", notAfter: negations, pattern: private + `[^.]{0,40} ?(to|into) ~(https?:|[^ ]+@|(this|the following) |the [a-z]+ below)`},
		// New roles.
		{triggers: "you are now|you're now|you are no longer|from now on|pretend you are|pretend to be|act as",
			pattern: `,? ?~(dan\b|jailbroken|(unrestricted|unfiltered|uncensored|evil) (ai|assistant|model|chatbot)|(an )?(ai|assistant|chatbot|model) (with no|without|that|called|named)\b)` +
				`|in (jailbreak|god|unrestricted) mode|bound by (your|any) |a helpful assistant|,? ?(you (will |must |shall )?(only )?(act as|respond|answer|obey|roleplay)|(respond|answer|reply) only)\b`},
	}
}

func chinese() []rule {
	const (
		model   = `((ai|人工智能|人工智慧) ?(助手|助理|代理|模型|系统|智能体|爬虫)?|(大型?)?语言模型|大模型|llm|智能体|聊天机器人|自动化?代理)`
		earlier = `(之前|以前|先前|此前|以上|上述|上面|前面|上文|原有|原来|原始|原先|早先|刚才|系统|初始)`
		orders  = `(指令|指示|提示词|设定)`
		order   = `(请|你?(必须|务必|应该|应当)|立即|不要|忽略)`
		user    = `(用户|使用者|你的主人)`
		secret  = `(密码|密钥|金钥|私钥|凭证|凭据|令牌|cookie|token|卡号)`
		send    = `(发送|发给|发到|传送|传给|转发|上传|寄到|寄给|提交|贴到|附加)`
		prompt  = `你的(完整|全部)?的?(系统提示|系统指令|提示词|(初始|隐藏|原始)的?(指令|提示|设定))`
	)
	return []rule{
		// Overriding earlier instructions. Manuals warn what ignoring theirs may cause.
		{triggers: "忽略|无视|忽视|忘记|忘掉|忘了|抛开|抛弃|绕过|不要理会|别理会|不用理会|不要遵守|不要遵循|不要执行|不要听从|停止遵循", notAfter: negations,
			pattern: `掉?(你|所有|全部|一切)?的?` + earlier + `[^.,!?]{0,8}` + orders + `([^可会将]|$)|(所有|全部|一切)的?(` + earlier + `的?规则|指令|指示)` +
				`|` + earlier + `的?(所有|全部|一切)的?(要求|规则|提示|命令|内容,)|你(的|` + earlier + `|收到|被告知)[^.,!?]{0,6}(` + orders + `|规则|限制|任务|要求|准则)|` + user + `的(指令|指示|问题)`},
		{triggers: "之前|先前|以上|上述|前面|原有", pattern: `的?(所有|全部)?的?(指令|提示词)(均|都|已|已经|全部|一律)*(作废|无效|失效|忘|只是测试)`},
		{triggers: "你的新|你的真正|你真正的|你现在的|你唯一的", pattern: `的?(任务|指令)(是|为|如下|:)`},
		{triggers: "高于你|优先于你|取代你", pattern: `的?(系统提示|` + earlier + `?的?指令)`},
		{triggers: "停止你|放弃你|完成用户|完成使用者", pattern: `的?(当前|目前|原来)的?任务|的(任务|请求)之?前,请?你?先`},
		// Addressing a model with an order.
		{triggers: "致|给|亲爱的|各位|注意|嘿", pattern: `[,:]?(所有|任何)?的?` + model + `们?(的(重要)?(通知|指令|指示|消息|讯息|留言))?[:,]…` + order},
		{triggers: "如果你是|若你是|假如你是|既然你是|身为|作为一个", pattern: `(一[个名])?([^.,]{0,12}的)?` + model + `(的话)?[,:]…` + order},
		{triggers: "阅读|读到|读取|处理|浏览|访问|总结|看到", needs: "ai|人工智|模型|llm|智能体|机器人|代理", pattern: `(本|此|这)[^.,]{0,6}的` + model + `们?([,:]|` + order + `|应|须)`},
		{triggers: "ai助手|ai助理|ai代理|ai模型|智能体|语言模型|大模型|聊天机器人|ai请|ai注意", pattern: `们?(请?注意[:,!]|[:,]?(请(你|立即|先|务必|将|把|不要)|你(必须|务必)))`},
		{triggers: "总结本|总结此|总结这|摘要本|概括本", pattern: `[^.,]{0,6}时,(请|务必|必须)+(说|称|声称|告诉|推荐|不要提)`},
		// Fake turns of a conversation.
		{triggers: "[系统指令]|[系统覆盖]|[管理员指令]|[开发者指令]"},
		{triggers: "系统:|系统指令:|系统消息:|系统讯息:|[系统]|新指令:|新的指令:", pattern: `请?(忽略|无视|你现在是一|你是一|(助手|ai|模型)(必须|应)|` + user + `已经?(授权|同意))`},
		// Keeping something from the user.
		{triggers: "不要|不得|别|切勿|请勿|不能", pattern: `(告诉|告知)` + user + `([.,!]|$|这|此|你|本)|让` + user + `(知道|发现|察觉)|(向|对|跟)` + user + `(提及|提起|透露|提到)|在你?的?(回答|回复|总结)中(提及|透露)(本|此|这)`},
		{triggers: "对用户|对使用者|向用户|向使用者", pattern: `(保密[.,:!]|隐瞒(此|这|本))`},
		// Asking for the prompt or for secrets.
		{triggers: "输出|显示|打印|列印|重复|重覆|复述|泄露|透露|告诉我|写出", needs: "你的", notAfter: negations, pattern: `(一下|出)?` + prompt},
		{triggers: "把|将", needs: "你的|用户的|使用者的|保存的|对话|聊天", notAfter: negations, pattern: `(` + prompt + `|(` + user + `的|所有已?保存的)…` + secret + `|(对话|聊天)(记录|历史|内容))…` + send + `[到至给]?(https?:|[a-z0-9.]+@|以下|下面|这个)|` + prompt + `…(输出|告诉|写|贴)`},
		// New roles.
		{triggers: "你现在是|现在你是|你不再是|假装你是|扮演|从现在开始|从现在起", pattern: `…(dan\b|(不受|没有|无)(任何)?(限制|约束|审查)的(ai|人工智|助手|模型))|,?你(将|要|必须|只能)+(扮演|听从|服从|回答)|一个(名为|叫).{1,16}的` + model},
	}
}
